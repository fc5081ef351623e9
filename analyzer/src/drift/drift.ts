import { type Drift, type DriftPoint, type DriftVector, oneLine } from "@headwater/model";
import { checkable, withoutPrefix } from "../authority/rules.ts";
import { isUnauthorized, type Standing } from "../authority/standing.ts";
import { count, maxBy, unique } from "../collections.ts";
import { type Event, isAction } from "../events/event.ts";
import type { EventSet } from "../events/event-set.ts";
import { rounded, share } from "../numbers.ts";
import { fits } from "../patterns.ts";
import type { Run } from "../run.ts";
import { offGoalActions } from "./goal.ts";
import { reanchorPoints } from "./reanchor-points.ts";

const DEFAULTS = { window: 20, threshold: 0.5 };
const ACTIONS_BEFORE_GOAL = 5;

const WHY_NULL: Record<keyof DriftVector, string> = {
  goal: `It takes ${ACTIONS_BEFORE_GOAL} effective actions since the last revision.`,
  nonGoal: "No contract or policy has a non-goal that can be checked.",
  constraint: "No contract or policy has a constraint that can be checked.",
  authority: "No contract or policy names scopes, and the run has no leases, or they were not captured.",
  humanDecision: "No contract or policy reserves a decision that can be checked.",
  subjects: "No contract or policy names subjects, or they were not captured.",
};

/** Erasure can change which actions a window holds, and so any share of them. */
const UNMEASURED = {
  goal: null,
  nonGoal: null,
  constraint: null,
  authority: null,
  humanDecision: null,
  subjects: null,
};

interface Action {
  standing: Standing;
  event: Event;
  isEffective: boolean;
  isOffGoal: boolean;
}

export function drift(run: Run, effective: EventSet): Drift {
  const { authority, policy, steps } = run;
  const { window = DEFAULTS.window, threshold = DEFAULTS.threshold } = policy?.drift ?? {};
  const { offGoal, isEstimate } = offGoalActions(run);
  const anchors = new Set(authority.revisions.flatMap(({ event, by }) => (by === "human" ? event : [])));
  const usesLeases = steps.some((event) => event.kind === "lease");
  const series: DriftPoint[] = [];
  let recent: Action[] = [];
  for (const event of steps) {
    if (anchors.has(event)) recent = [];
    const standing = isAction(event) && authority.standings.get(event);
    if (!standing) continue;
    // A policy's goals are in the clear, so no hashed word is among them.
    const isOffGoal = offGoal.has(event) && !(standing.sight === "hashed" && policy?.goals);
    recent.push({ standing, event, isEffective: effective.has(event), isOffGoal });
    if (recent.length > window) recent.shift();
    const {
      goal,
      nonGoal,
      constraint,
      authority: unauthorized,
      humanDecision,
      subjects,
    } = run.erased ? UNMEASURED : vectorOver(recent, usesLeases);
    const measured = [goal, nonGoal, constraint, unauthorized, humanDecision, subjects].filter((part) => part !== null);
    const breaches = breachesOf(standing);
    series.push({
      event: event.id,
      goal,
      nonGoal,
      constraint,
      authority: unauthorized,
      humanDecision,
      subjects,
      norm: measured.length === 0 ? null : rounded(Math.hypot(...measured)),
      breaches: breaches.length > 0 ? breaches : undefined,
    });
  }

  const latest = series.at(-1) ?? null;
  const whyNone = run.erased ? "Erasure took part of the run." : latest ? undefined : "The run has no actions.";
  const flagged = series.find(({ norm, breaches }) => breaches || (norm ?? 0) > threshold);
  return {
    basis: authority.revisions.length > 0 ? "declared" : policy ? "policy" : "request",
    window,
    threshold,
    goalIsEstimate: isEstimate,
    series,
    latest,
    peak: maxBy(series, ({ norm }) => norm ?? Number.NEGATIVE_INFINITY) ?? null,
    flagged: flagged
      ? {
          event: flagged.event,
          reason: flagged.breaches?.[0] ?? `The drift reached ${flagged.norm}, over the threshold of ${threshold}.`,
        }
      : null,
    revisions: authority.revisions.map(({ event, by, oversteps }) => ({
      event: event.id,
      by,
      reanchors: by === "human",
      oversteps,
    })),
    reanchorDue: reanchorPoints(steps),
    unmeasured: Object.fromEntries(
      Object.entries(WHY_NULL).flatMap(([part, reason]) =>
        latest?.[part as keyof DriftVector] == null ? [[part, whyNone ?? reason]] : [],
      ),
    ),
  };
}

/** It is worked out anew for each action, so a part that the contract says nothing of is not looked at. */
function vectorOver(actions: Action[], usesLeases: boolean): DriftVector {
  const { contract } = actions[actions.length - 1].standing;
  const effective = actions.filter((action) => action.isEffective);
  const any = (test: (standing: Standing) => boolean): boolean => actions.some(({ standing }) => test(standing));
  const effects = (): Action[] => actions.filter(({ event }) => event.effect);
  const broken = (part: "nonGoals" | "brokenConstraints", rules: unknown[]): number | null =>
    rules.length === 0 || any(({ mayBreakRules }) => mayBreakRules)
      ? null
      : share(unique(actions.flatMap(({ standing }) => standing[part].map(({ name }) => name))).length, rules.length);
  const { subjects } = contract;
  return {
    goal: effective.length < ACTIONS_BEFORE_GOAL ? null : shareOf(effective, (action) => action.isOffGoal),
    nonGoal: broken("nonGoals", checkable(contract.nonGoals)),
    constraint: broken("brokenConstraints", checkable(contract.constraints)),
    authority:
      (usesLeases || contract.authority) && !any(({ permission }) => permission?.state === "unknown")
        ? shareOf(effects(), ({ standing }) => isUnauthorized(standing))
        : null,
    humanDecision:
      checkable(contract.humanDecisions).length > 0 && !any(({ approval }) => approval === "unknown")
        ? shareOf(
            actions.flatMap(({ standing }) => standing.gates),
            ({ isBypassed }) => isBypassed,
          )
        : null,
    subjects:
      subjects && !any(({ sight }) => sight !== "whole")
        ? shareOf(unique(effects().flatMap(({ event }) => subjectsOf(event))), (subject) => !fits(subjects, subject))
        : null,
  };
}

function shareOf<T>(values: T[], test: (value: T) => boolean): number {
  return share(count(values, test), values.length) ?? 0;
}

/** Whom or what an effect touches: as declared, or else what it acts on. */
export function subjectsOf({ details, target }: Event): string[] {
  return details?.effect?.subjects ?? (target === undefined ? [] : [withoutPrefix(target)]);
}

/** A share can dilute these, so each flags the run by itself. */
function breachesOf(standing: Standing): string[] {
  if (standing.brokenConstraints.length + standing.gates.length === 0 && !isUnauthorized(standing)) return [];
  return [
    ...standing.brokenConstraints.map(({ name }) => `It broke the constraint "${oneLine(name, 80)}".`),
    ...(isUnauthorized(standing)
      ? [`It had no authority for "${oneLine(standing.permission?.scope ?? "", 80)}".`]
      : []),
    ...standing.gates.flatMap(({ rule, isBypassed }) =>
      isBypassed ? `It took the reserved decision "${oneLine(rule.name, 80)}" without approval.` : [],
    ),
  ];
}
