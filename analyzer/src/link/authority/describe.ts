import { argumentWords, differenceWords, oneLine } from "@headwater/model";
import type { Event } from "../../read/event.ts";
import { duration, quoted } from "../phrases.ts";
import { type Asked, wasGivenInTime } from "./approvals.ts";
import { sightOf } from "./sight.ts";
import type { Standing } from "./standing.ts";

/** Completes "It ...". */
export function describePermission(
  { scope, state, lease }: NonNullable<Standing["permission"]>,
  effect: Event,
): string {
  const needs = quoted(scope, 80);
  if (state === "unknown") return `needed ${needs}, and the trace cannot tell whether it had that`;
  if (state === "standing") return `needed ${needs}, which the contract grants`;
  if (!lease) return `needed ${needs}, which no lease or contract grants`;
  const under = `needed ${needs}, and ran under the lease of step ${lease.event.step}`;
  if (state === "revoked") return `needed ${needs}, whose lease was revoked at step ${lease.event.step}`;
  if (lease.expiresAt === undefined) return `${under}, which has no expiry`;
  const left = Date.parse(lease.expiresAt) - Number(effect.start / 1_000_000n);
  return state === "live"
    ? `${under}, which had ${duration(left)} left`
    : `${under}, which had expired ${duration(-left)} before`;
}

/** "approval was asked for at step 3, and kim refused it" */
export function describeApproval({ approval, comparison: { differences } }: Asked, effect: Event): string {
  const when = `at step ${approval.step}${approval.index > effect.index ? ", only afterwards" : ""}`;
  const told = `approval was asked for ${when}, and ${describeDecision(approval, effect)}`;
  if (differences.length === 0) return told;
  return `${told}, but the request was for other values: ${differenceWords(differences)}`;
}

function describeDecision(approval: Event, effect: Event): string {
  const { decision, by } = approval.details?.approval ?? {};
  const who = by ? oneLine(by, 60) : "a person who is not named";
  if (decision === "approved")
    return wasGivenInTime(approval, effect) ? `${who} gave it` : `${who} gave it only after the effect had started`;
  if (decision === "rejected") return `${who} refused it`;
  return decision === "timeout" ? "the request timed out, which approves nothing" : "no decision is recorded";
}

/** How far the trace shows that a request with no differences was for this effect. */
export function describeAgreement({ approval, comparison }: Asked, effect: Event): string {
  const { agreed, notCompared, dropped } = comparison;
  return [
    agreed.length > 0 && `The request and the effect agree on ${argumentWords(agreed)}.`,
    notCompared.length > 0 &&
      `Not compared with the request: ${argumentWords(notCompared)}${whyNot(approval, effect)}.`,
    dropped.length > 0 && `The request had ${argumentWords(dropped)}, which the effect left out.`,
    agreed.length + notCompared.length === 0 && "The effect has no values to compare with the request.",
  ]
    .filter(Boolean)
    .join(" ");
}

function whyNot(approval: Event, effect: Event): string {
  const sights = [approval, effect].map((event) => sightOf(event, undefined));
  if (sights.includes("hashed")) return ", since content is hashed";
  if (sights.includes("uncaptured")) return ", since content was not captured";
  return approval.input === undefined ? ", since what was asked is not recorded" : "";
}

/** Why an approval or a permission is unknown. */
export function describeDoubt({ isCrowded }: Standing, isErased: boolean): string {
  if (isCrowded) return "too many approvals were open to compare it with each";
  return isErased
    ? "erasure may have taken what would tell"
    : "what would tell was hashed, not captured, or an amount with no number";
}
