import { capitalized, type Finding, stepName } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { sightOf } from "../../link/authority/sight.ts";
import { type Event, ids, isAction } from "../../read/event.ts";
import { lostRecords, RESTS_ON_REMAINS } from "../../read/events/erasures.ts";
import { roundBefore } from "../look-back.ts";
import { blindResume } from "./blind-resume.ts";
import { blindRetry } from "./blind-retry.ts";
import { budgetOverrun } from "./budget-overrun.ts";
import { busyWait } from "./busy-wait.ts";
import { clockSkew } from "./clock-skew.ts";
import { conflictingDuplicate } from "./conflicting-duplicate.ts";
import { constraintBroken } from "./constraint-broken.ts";
import { constraintUnchecked } from "./constraint-unchecked.ts";
import { contradictedAnswer } from "./contradicted-answer.ts";
import { contradictedValue } from "./contradicted-value.ts";
import { deliberationWithoutAction } from "./deliberation-without-action.ts";
import { drift } from "./drift.ts";
import { duplicateEffect } from "./duplicate-effect.ts";
import { failedCompensation } from "./failed-compensation.ts";
import { falseClaim } from "./false-claim.ts";
import { falseRollback } from "./false-rollback.ts";
import { falseWakeUp } from "./false-wake-up.ts";
import { gateBypassed } from "./gate-bypassed.ts";
import { ignoredFailure } from "./ignored-failure.ts";
import { incompleteCheckpoint } from "./incomplete-checkpoint.ts";
import { lateEvent } from "./late-event.ts";
import { lossyHandoff } from "./lossy-handoff.ts";
import { memoryOutOfScope } from "./memory-out-of-scope.ts";
import { missedWakeUp } from "./missed-wake-up.ts";
import { missingEvents } from "./missing-events.ts";
import { noProgress } from "./no-progress.ts";
import { opinion } from "./opinion.ts";
import { refutedMemory } from "./refuted-memory.ts";
import { repeatedOnResume } from "./repeated-on-resume.ts";
import { reportedFailure } from "./reported-failure.ts";
import type { Examined, Occurrence, Rule } from "./rule.ts";
import { selfRevisedIntent } from "./self-revised-intent.ts";
import { staleFact } from "./stale-fact.ts";
import { stalePlan } from "./stale-plan.ts";
import { steeredEffect } from "./steered-effect.ts";
import { unauthorizedEffect } from "./unauthorized-effect.ts";
import { unboundedLoop } from "./unbounded-loop.ts";
import { ungroundedArgument } from "./ungrounded-argument.ts";
import { unguardedEffect } from "./unguarded-effect.ts";
import { unsupportedSuccess } from "./unsupported-success.ts";

export const RULES: Rule[] = [
  steeredEffect,
  contradictedValue,
  contradictedAnswer,
  falseClaim,
  ignoredFailure,
  reportedFailure,
  duplicateEffect,
  ungroundedArgument,
  unguardedEffect,
  failedCompensation,
  falseRollback,
  unauthorizedEffect,
  gateBypassed,
  constraintBroken,
  constraintUnchecked,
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
  opinion,
];

export const FINDING_RULES = RULES.map((rule) => rule.name);

const SEVERITIES: Finding["severity"][] = ["high", "medium", "low"];
const MAX_EVENTS_CITED = 50;

function mayBeExcused({ excusedBy, events }: Occurrence, run: Examined): boolean {
  const { erased } = run;
  if (!excusedBy || excusedBy === "nothing") return !excusedBy && lostRecords(erased);
  // What would have spoken for the agent may be in a step that the finding does not cite.
  const near = excusedBy === "wording" && events[0] ? roundBefore(run, events[0]).filter(isAction) : [];
  const sights = [...events, ...near].map((event) => event && sightOf(event, undefined));
  return (
    erased !== undefined || sights.includes("uncaptured") || (excusedBy === "wording" && sights.includes("hashed"))
  );
}

/** For a rule that applies a contract or the agent's own statements. */
function basisOf({ policy, authority }: Examined, [event]: Event[]): Finding["basis"] {
  const standing = authority.standings.get(event);
  return policy && standing && !standing.intent ? "policy" : "declared";
}

/** The most severe first, and otherwise in the run's order. */
export function findings(run: Examined): Finding[] {
  const found = RULES.flatMap((rule) =>
    Array.from(rule.find(run), (occurrence) => ({ ...rule, ...occurrence, events: unique(occurrence.events) })),
  ).filter((finding) => !mayBeExcused(finding, run));
  const doubt = run.gaps.has("content-erased") ? ` ${RESTS_ON_REMAINS}` : "";
  return found
    .sort(
      (a, b) =>
        SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
        (a.events[0]?.index ?? 0) - (b.events[0]?.index ?? 0),
    )
    .map(
      ({ name, check, severity, basis, model, quotes, message, isSentence, advice, provisional = false, events }) => ({
        rule: name,
        check,
        severity,
        basis: basis ?? basisOf(run, events),
        model,
        quotes,
        message: (isSentence ? message : `${capitalized(stepName(events[0]))} ${message}`) + doubt,
        advice,
        provisional,
        events: ids(events.slice(0, MAX_EVENTS_CITED)),
      }),
    );
}
