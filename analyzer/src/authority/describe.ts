import { oneLine } from "@headwater/model";
import type { Event } from "../events/event.ts";
import { duration, quoted } from "../phrases.ts";
import { permits } from "./approvals.ts";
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
export function describeApproval(approval: Event, effect: Event): string {
  const { decision, by } = approval.details?.approval ?? {};
  const who = by ? oneLine(by, 60) : "a person who is not named";
  if (decision === "approved")
    return permits(approval, effect) ? `${who} gave it` : `${who} gave it only after the effect had started`;
  if (decision === "rejected") return `${who} refused it`;
  return decision === "timeout" ? "the request timed out, which approves nothing" : "no decision is recorded";
}
