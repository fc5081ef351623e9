import { differenceWords, listed, oneLine } from "@headwater/model";
import { lostToErasure } from "../events/erasures.ts";
import type { Event } from "../events/event.ts";
import { duration, quoted } from "../phrases.ts";
import { type Asked, wasGivenInTime } from "./approvals.ts";
import { isHashed } from "./asked.ts";
import type { Standing } from "./standing.ts";

/** Completes "It ...". */
export function describePermission(
  { scope, state, lease }: NonNullable<Standing["permission"]>,
  effect: Event,
): string {
  const needs = quoted(scope, 80);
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

/** Completes "Approval was asked for, and ...". */
export function describeApproval({ approval, comparison: { differences } }: Asked, effect: Event): string {
  const decision = describeDecision(approval, effect);
  if (differences.length === 0) return decision;
  return `${decision}, but the request was for other values: ${differenceWords(differences)}`;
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
export function describeAgreement({ approval, comparison: { agreed, undecided } }: Asked, effect: Event): string {
  const fields = (paths: string[]): string =>
    listed(
      paths.map((path) => oneLine(path.slice(1), 60)),
      5,
    );
  if (agreed.length + undecided.length === 0)
    return `Whether the request was for these values is not known: ${whyNotCompared(approval, effect)}.`;
  return [
    agreed.length > 0 && `The request and the effect agree on ${fields(agreed)}.`,
    undecided.length > 0 && `The trace cannot tell whether the request and the effect agree on ${fields(undecided)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function whyNotCompared(approval: Event, effect: Event): string {
  if (lostToErasure(approval.span) || lostToErasure(effect.span)) return "content was erased";
  if (isHashed(approval) || isHashed(effect)) return "content is hashed";
  if (approval.input === undefined) return "what was asked is not recorded";
  return effect.input === undefined ? "the effect's arguments are not recorded" : "the two have no field in common";
}
