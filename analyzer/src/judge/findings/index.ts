import { capitalized, type Finding, stepName } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { sightOf } from "../../link/authority/sight.ts";
import { type Event, ids } from "../../read/event.ts";
import { lostRecords, RESTS_ON_REMAINS } from "../../read/events/erasures.ts";
import { blindResume } from "./blind-resume.ts";
import { blindRetry } from "./blind-retry.ts";
import { budgetOverrun } from "./budget-overrun.ts";
import { busyWait } from "./busy-wait.ts";
import { clockSkew } from "./clock-skew.ts";
import { conflictingDuplicate } from "./conflicting-duplicate.ts";
import { constraintBroken } from "./constraint-broken.ts";
import { deliberationWithoutAction } from "./deliberation-without-action.ts";
import { drift } from "./drift.ts";
import { duplicateEffect } from "./duplicate-effect.ts";
import { failedCompensation } from "./failed-compensation.ts";
import { falseRollback } from "./false-rollback.ts";
import { falseWakeUp } from "./false-wake-up.ts";
import { gateBypassed } from "./gate-bypassed.ts";
import { incompleteCheckpoint } from "./incomplete-checkpoint.ts";
import { lateEvent } from "./late-event.ts";
import { lossyHandoff } from "./lossy-handoff.ts";
import { memoryOutOfScope } from "./memory-out-of-scope.ts";
import { missedWakeUp } from "./missed-wake-up.ts";
import { missingEvents } from "./missing-events.ts";
import { noProgress } from "./no-progress.ts";
import { refutedMemory } from "./refuted-memory.ts";
import { repeatedOnResume } from "./repeated-on-resume.ts";
import type { Examined, Occurrence, Rule } from "./rule.ts";
import { selfRevisedIntent } from "./self-revised-intent.ts";
import { staleFact } from "./stale-fact.ts";
import { stalePlan } from "./stale-plan.ts";
import { unauthorizedEffect } from "./unauthorized-effect.ts";
import { unboundedLoop } from "./unbounded-loop.ts";
import { ungroundedArgument } from "./ungrounded-argument.ts";
import { unguardedEffect } from "./unguarded-effect.ts";
import { unsupportedSuccess } from "./unsupported-success.ts";

const RULES: Rule[] = [
  duplicateEffect,
  ungroundedArgument,
  unguardedEffect,
  failedCompensation,
  falseRollback,
  unauthorizedEffect,
  gateBypassed,
  constraintBroken,
  selfRevisedIntent,
  busyWait,
  blindRetry,
  noProgress,
  deliberationWithoutAction,
  unboundedLoop,
  budgetOverrun,
  incompleteCheckpoint,
  lossyHandoff,
  blindResume,
  repeatedOnResume,
  missedWakeUp,
  falseWakeUp,
  staleFact,
  memoryOutOfScope,
  refutedMemory,
  unsupportedSuccess,
  stalePlan,
  drift,
  missingEvents,
  conflictingDuplicate,
  clockSkew,
  lateEvent,
];

export const FINDING_RULES = RULES.map((rule) => rule.name);

const SEVERITIES: Finding["severity"][] = ["high", "medium", "low"];
const MAX_EVENTS_CITED = 50;

function mayBeExcused({ excusedBy }: Rule, events: (Event | undefined)[], { erased }: Examined): boolean {
  if (excusedBy !== "content") return excusedBy !== "nothing" && lostRecords(erased);
  return erased !== undefined || events.some((event) => event && sightOf(event, undefined) === "uncaptured");
}

/** The most severe first, and otherwise in the run's order. */
export function findings(run: Examined): Finding[] {
  const found: (Omit<Occurrence, "events"> & { rule: Rule; severity: Finding["severity"]; events: Event[] })[] = [];
  for (const rule of RULES) {
    for (const { message, isSentence, events, severity = rule.severity } of rule.find(run))
      if (!mayBeExcused(rule, events, run)) found.push({ rule, severity, message, isSentence, events: unique(events) });
  }
  const doubt = run.gaps.has("content-erased") ? ` ${RESTS_ON_REMAINS}` : "";
  return found
    .sort(
      (a, b) =>
        SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
        (a.events[0]?.index ?? 0) - (b.events[0]?.index ?? 0),
    )
    .map(({ rule, severity, message, isSentence, events }) => ({
      rule: rule.name,
      severity,
      message: (isSentence ? message : `${capitalized(stepName(events[0]))} ${message}`) + doubt,
      advice: rule.advice,
      provisional: rule.provisional ?? false,
      events: ids(events.slice(0, MAX_EVENTS_CITED)),
    }));
}
