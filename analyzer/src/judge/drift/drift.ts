import { type Drift, type DriftPoint, type DriftVector, oneLine } from "@headwater/model";
import { count, maxBy, unique } from "../../common/collections.ts";
import { rounded, share } from "../../common/numbers.ts";
import { fits } from "../../common/patterns.ts";
import { push } from "../../common/undo.ts";
import { checkable, withoutPrefix } from "../../link/authority/rules.ts";
import { isUnauthorized, type Standing } from "../../link/authority/standing.ts";
import type { Run } from "../../link/run.ts";
import type { Survey } from "../../link/surveys.ts";
import type { Event } from "../../read/event.ts";
import { effectiveness } from "../effective.ts";
import { endsWork, goalsServed, namesGoal } from "./goal.ts";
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

const actionsOf: Survey<Action[]> = (events, { authority: { standings }, survey }) => {
  const isEffective = survey(effectiveness);
  const actions: Action[] = [];
  events.each((event) => {
    const standing = standings.get(event);
    if (standing) push(actions, { standing, event, isEffective: isEffective(event), isOffGoal: false });
  });
  return actions;
};

/** How far a run has strayed from its contract, over a window of actions. A point is worked out only when it is asked for. */
export class Drifting {
  readonly threshold: number;
  readonly basis: Drift["basis"];
  private readonly window: number;
  private readonly actions: Action[];
  /** For each action, the place of the first in its window. A person's revision starts the window again. */
  private readonly starts: Int32Array;
  /** How many of the actions before each place are effective, are effective and off the goal, and may break a rule. */
  private readonly totals: Record<"effective" | "offGoal" | "suspect", Int32Array>;

  constructor(private readonly run: Run) {
    const { authority, policy, survey } = run;
    const { window = DEFAULTS.window, threshold = DEFAULTS.threshold } = policy?.drift ?? {};
    [this.window, this.threshold, this.actions] = [window, threshold, survey(actionsOf)];
    this.basis = authority.revisions.length > 0 ? "declared" : policy ? "policy" : "request";
    const column = (): Int32Array => new Int32Array(this.actions.length + 1);
    const [effective, offGoal, suspect] = [column(), column(), column()];
    [this.starts, this.totals] = [column(), { effective, offGoal, suspect }];

    const goals = survey(goalsServed);
    const anchors = authority.revisions
      .filter(({ by }) => by === "human")
      .map(({ event }) => event.index)
      .reverse();
    let anchored = 0;
    this.actions.forEach((action, at) => {
      const { event, standing, isEffective } = action;
      for (; anchors[anchors.length - 1] < event.index; anchors.pop()) anchored = at;
      this.starts[at] = Math.max(anchored, at + 1 - window);
      // A policy's goals are in the clear, so no hashed word is among them.
      action.isOffGoal = goals.isOffGoal(event, standing.contract) && !(standing.sight === "hashed" && policy?.goals);
      effective[at + 1] = effective[at] + Number(isEffective);
      offGoal[at + 1] = offGoal[at] + Number(isEffective && action.isOffGoal);
      suspect[at + 1] = suspect[at] + Number(isSuspect(action, this.actions[at - 1]));
    });
  }

  firstOverThreshold(): DriftPoint | undefined {
    return this.first(({ norm }) => (norm ?? 0) > this.threshold);
  }

  firstFlagged(): DriftPoint | undefined {
    return this.first(({ norm, breaches }) => breaches || (norm ?? 0) > this.threshold);
  }

  isMeasured(): boolean {
    return this.actions.some((_, at) => this.point(at).norm !== null);
  }

  goalIsEstimate(): boolean {
    return this.actions.some(({ event, standing }) => !namesGoal(event, standing.contract));
  }

  report(): Drift {
    const { run, basis, window, threshold } = this;
    const series = this.actions.map((_, at) => this.point(at));
    const latest = series.at(-1) ?? null;
    const whyNone = run.erased ? "Erasure took part of the run." : latest ? undefined : "The run has no actions.";
    const flagged = this.firstFlagged();
    return {
      basis,
      window,
      threshold,
      goalIsEstimate: this.goalIsEstimate(),
      series,
      latest,
      peak: maxBy(series, ({ norm }) => norm ?? Number.NEGATIVE_INFINITY) ?? null,
      flagged: flagged
        ? {
            event: flagged.event,
            reason: flagged.breaches?.[0] ?? `The drift reached ${flagged.norm}, over the threshold of ${threshold}.`,
          }
        : null,
      revisions: run.authority.revisions.map(({ event, by, oversteps }) => ({
        event: event.id,
        by,
        reanchors: by === "human",
        oversteps,
      })),
      reanchorDue: reanchorPoints(run.steps),
      unmeasured: Object.fromEntries(
        Object.entries(WHY_NULL).flatMap(([part, reason]) =>
          latest?.[part as keyof DriftVector] == null ? [[part, whyNone ?? reason]] : [],
        ),
      ),
    };
  }

  /** It passes over the windows in which no rule may be broken, and too little is off the goal. */
  private first(test: (point: DriftPoint) => unknown): DriftPoint | undefined {
    const { effective, offGoal, suspect } = this.totals;
    for (let at = 0; at < this.actions.length; at++) {
      const from = this.starts[at];
      const share = (offGoal[at + 1] - offGoal[from]) / (effective[at + 1] - effective[from]);
      const point = (suspect[at + 1] > suspect[from] || rounded(share || 0) > this.threshold) && this.point(at);
      if (point && test(point)) return point;
    }
    return undefined;
  }

  private point(at: number): DriftPoint {
    const { run, actions } = this;
    const { goal, nonGoal, constraint, authority, humanDecision, subjects } = run.erased
      ? UNMEASURED
      : vectorOver(actions.slice(this.starts[at], at + 1), run.ofKind("lease").length > 0);
    const measured = [goal, nonGoal, constraint, authority, humanDecision, subjects].filter((part) => part !== null);
    const breaches = breachesOf(actions[at].standing);
    return {
      event: actions[at].event.id,
      goal,
      nonGoal,
      constraint,
      authority,
      humanDecision,
      subjects,
      norm: measured.length === 0 ? null : rounded(Math.hypot(...measured)),
      breaches: breaches.length > 0 ? breaches : undefined,
    };
  }
}

/** Whether any part of the drift but the goal's may be above zero in a window that holds it. */
function isSuspect({ event, standing }: Action, previous: Action | undefined): boolean {
  const { contract, nonGoals } = standing;
  const { subjects } = contract;
  const mayStray =
    subjects &&
    (contract !== previous?.standing.contract ||
      (event.effect && !subjectsOf(event).every((subject) => fits(subjects, subject))));
  return Boolean(mayStray) || nonGoals.length > 0 || breachesOf(standing).length > 0;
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
    goal:
      count(effective, ({ event }) => !endsWork(event)) < ACTIONS_BEFORE_GOAL
        ? null
        : shareOf(effective, (action) => action.isOffGoal),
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

const NO_BREACHES: string[] = [];

/** A share can dilute these, so each flags the run by itself. */
function breachesOf(standing: Standing): string[] {
  if (standing.brokenConstraints.length + standing.gates.length === 0 && !isUnauthorized(standing)) return NO_BREACHES;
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
