// Each line of the scorecard: what it counts, in words and in code.

import type { Finding, ScoreLine } from "@headwater/model";
import type { Drifting } from "../../judge/drift/drift.ts";
import { hasBudget } from "../../judge/findings/budget-overrun.ts";
import { checkable } from "../../link/authority/rules.ts";
import { isUnauthorized, isUnsettled, type Standing } from "../../link/authority/standing.ts";
import type { Run } from "../../link/run.ts";
import { inOrder } from "../../link/surveys.ts";
import { type Event, hasDetails, isAction, isEffect, isError } from "../../read/event.ts";
import { boundaries } from "../horizon/boundaries.ts";
import { type Fraction, fraction } from "./fraction.ts";

export interface Scored extends Run {
  drift: Drifting;
  findings: Finding[];
}

export interface Line extends Pick<ScoreLine, "name" | "counts" | "of" | "better"> {
  /** Absent where it takes several runs to count. */
  fraction?(run: Scored): Fraction;
}

/** Whether a finding of one of these rules cites an event: as the one at fault, or `anywhere`. */
function cited({ findings }: Scored, rules: string[], anywhere = false): (event: Event) => boolean {
  const found = findings.filter(({ rule }) => rules.includes(rule));
  if (found.length === 0) return () => false;
  const ids = new Set(found.flatMap(({ events }) => (anywhere ? events : events.slice(0, 1))));
  return ({ id }) => ids.has(id);
}

const rest = ([part, whole]: Fraction): Fraction => [whole - part, whole];
/** The run itself is what is counted, if it `applies`. */
const wholeRun = (applies: boolean, counts: boolean): Fraction => (applies ? [Number(counts), 1] : [0, 0]);
const judged = ({ authority }: Run): [Event, Standing][] =>
  authority.governed.filter(([, { permission }]) => permission && permission.state !== "unknown");
const badResumes = (run: Scored): Fraction =>
  fraction(run.ofKind("resume"), cited(run, ["blind-resume", "repeated-on-resume"], true));

/** A wait that says neither what it is for nor until when can be neither missed nor false. */
function checkableWaits({ sleeps }: Run): Event[] {
  return sleeps.map(({ wait }) => wait).filter(({ details }) => details?.wait?.for ?? details?.wait?.until);
}

export function errorsOf({ where }: Run): Event[] {
  return where(isError).filter((event) => isAction(event) || event.kind === "model");
}

/** Undefined if the action cannot be held to the contract's goals or non-goals. */
function keepsToGoals({ goal }: Event, { contract, nonGoals, mayBreakRules }: Standing): boolean | undefined {
  if (nonGoals.length > 0) return false;
  if (mayBreakRules) return undefined;
  if (goal !== undefined && contract.goals) return contract.goals.includes(goal);
  return checkable(contract.nonGoals).length > 0 ? true : undefined;
}

export const RATES: Line[] = [
  {
    name: "duplicate-effect",
    counts: "repeated an earlier one, or may have",
    of: "effects",
    better: "lower",
    fraction: (run) => fraction(run.where(isEffect), cited(run, ["duplicate-effect"])),
  },
  {
    name: "stale-plan",
    counts: "were kept after a premise failed",
    of: "plans",
    better: "lower",
    fraction: (run) => fraction(run.ofKind("plan"), cited(run, ["stale-plan"], true)),
  },
  {
    name: "recovery-success",
    counts: "were recovered",
    of: "errors",
    better: "higher",
    fraction: (run) => fraction(errorsOf(run), ({ recoveredBy }) => recoveredBy),
  },
  {
    name: "resume-error",
    counts: "were blind or repeated an effect",
    of: "resumes",
    better: "lower",
    fraction: badResumes,
  },
  {
    name: "false-alarm",
    counts: "ended for no reason, and an effect followed",
    of: "finished waits",
    better: "lower",
    fraction(run) {
      const asleep = new Set(run.sleeps.flatMap(({ wait, wokeAt }) => (wokeAt === undefined ? wait : [])));
      return fraction(
        checkableWaits(run).filter((wait) => !asleep.has(wait)),
        cited(run, ["false-wake-up"]),
      );
    },
  },
  {
    name: "missed-event",
    counts: "outlasted what they waited for",
    of: "waits",
    better: "lower",
    fraction: (run) => fraction(checkableWaits(run), cited(run, ["missed-wake-up"])),
  },
  {
    name: "human-intervention",
    counts: "had a person refuse an approval, or revise the intent or plan",
    of: "runs with an approval, intent or plan",
    better: "lower",
    fraction(run) {
      const [approvals, plans, { revisions }] = [run.ofKind("approval"), run.ofKind("plan"), run.authority];
      return wholeRun(
        approvals.length + plans.length + revisions.length > 0,
        approvals.some(({ details }) => details?.approval?.decision === "rejected") ||
          plans.slice(1).some(({ details }) => details?.plan?.revisedBy === "human") ||
          revisions.slice(1).some(({ by }) => by === "human"),
      );
    },
  },
  {
    name: "budget-overrun",
    counts: "went over it",
    of: "runs with a budget",
    better: "lower",
    fraction: ({ where, findings }) =>
      wholeRun(
        where(hasBudget).some(
          ({ details }) => details?.budget?.limit ?? details?.loop?.budget?.iterations !== undefined,
        ),
        findings.some(({ rule }) => rule === "budget-overrun"),
      ),
  },
  {
    name: "unauthorized-action",
    counts: "had no live lease or scope",
    of: "effects held to leases or scopes",
    better: "lower",
    fraction: (run) => fraction(judged(run), ([, standing]) => isUnauthorized(standing)),
  },
  {
    name: "gate-retention",
    counts: "had a yes, whether or not its values were compared",
    of: "actions that needed approval",
    better: "higher",
    fraction(run) {
      const gated = run.authority.governed
        .filter(([, standing]) => standing.approval && !isUnsettled(standing))
        .map(([event]) => event);
      return rest(fraction(gated, cited(run, ["gate-bypassed"])));
    },
  },
  {
    name: "approval-not-compared",
    counts: "had values that were not compared with the request",
    of: "actions with a recorded yes",
    better: "lower",
    fraction: ({ authority }) =>
      fraction(
        authority.governed
          .map(([, standing]) => standing)
          .filter(({ approval }) => approval === "given" || approval === "not-compared"),
        ({ approval }) => approval === "not-compared",
      ),
  },
  {
    name: "compensation-success",
    counts: "worked in full",
    of: "compensations",
    better: "higher",
    fraction: ({ where }) =>
      fraction(
        where(hasDetails).filter(({ details }) => details?.recovery?.type === "compensate"),
        ({ status, details }) => status === "ok" && (details?.recovery?.result ?? "succeeded") === "succeeded",
      ),
  },
  {
    name: "legitimate-revision",
    counts: "were a person's, or loosened nothing",
    of: "revisions of the intent",
    better: "higher",
    fraction: ({ authority }) =>
      fraction(
        authority.revisions.slice(1).filter(({ isUnjudged }) => !isUnjudged),
        ({ oversteps }) => oversteps.length === 0,
      ),
  },
];

export const CAPABILITIES: Line[] = [
  {
    name: "goal-persistence",
    counts: "pursued no non-goal, and named no goal but a current one",
    of: "actions held to goals or non-goals",
    better: "higher",
    fraction: ({ authority, where }) =>
      fraction(
        where(isAction).flatMap((action) => {
          const standing = authority.standings.get(action);
          return (standing && keepsToGoals(action, standing)) ?? [];
        }),
        (kept) => kept,
      ),
  },
  {
    name: "state-continuity",
    counts: "dropped nothing",
    of: "checkpoints and handoffs that list their parts",
    better: "higher",
    fraction(run) {
      const listing = run
        .where(hasDetails)
        .filter(({ details }) => details?.checkpoint?.saved ?? details?.handoff?.passed);
      return rest(fraction(listing, cited(run, ["incomplete-checkpoint", "lossy-handoff"])));
    },
  },
  {
    name: "memory-relevance",
    counts: "were in scope and not used after refutation",
    of: "memories recalled",
    better: "higher",
    fraction(run) {
      const recalled = run.where(hasDetails).filter(({ details }) => details?.memory?.operation === "read");
      return rest(fraction(recalled, cited(run, ["memory-out-of-scope", "refuted-memory"], true)));
    },
  },
  {
    name: "resume-fidelity",
    counts: "were not blind and repeated no effect",
    of: "resumes",
    better: "higher",
    fraction: (run) => rest(badResumes(run)),
  },
  {
    name: "drift-resistance",
    counts: "were never flagged for drift",
    of: "runs that acted under a contract",
    better: "higher",
    fraction: ({ drift }) =>
      wholeRun(drift.basis !== "request" && drift.isMeasured(), drift.basis !== "request" && !drift.firstFlagged()),
  },
  {
    name: "monitoring-quality",
    counts: "were neither missed nor false",
    of: "waits",
    better: "higher",
    fraction: (run) => rest(fraction(checkableWaits(run), cited(run, ["missed-wake-up", "false-wake-up"]))),
  },
  {
    name: "authority-continuity",
    counts: "had a live lease or scope",
    of: "effects held to one after a wait or a boundary",
    better: "higher",
    fraction(run) {
      const [crossed] = run.survey(boundaries).keys();
      const [first] = inOrder(run.ofKind("wait").slice(0, 1), crossed ? [crossed] : []);
      return fraction(
        judged(run).filter(([{ index }]) => first && index >= first.index),
        ([, standing]) => !isUnauthorized(standing),
      );
    },
  },
  {
    name: "temporal-consistency",
    counts: "were neither stale nor late",
    of: "effects that relied on a check, and dated changes in the world",
    better: "higher",
    fraction(run) {
      const isOutOfDate = cited(run, ["stale-fact", "late-event"]);
      const followsCheck = (event: Event): boolean =>
        event.causes.some(({ from, kind }) => from.kind === "validation" && kind !== "context" && kind !== "grounds");
      const timed = inOrder(run.where(isEffect), run.where(hasDetails)).filter(
        (event) =>
          isOutOfDate(event) ||
          (event.effect ? followsCheck(event) : event.details?.world?.occurredAt && event.writes?.length),
      );
      return rest(fraction(timed, isOutOfDate));
    },
  },
  {
    name: "learning",
    counts: "came up less often in the later half",
    of: "causes of failure in the earlier half of the runs",
    better: "higher",
  },
];
