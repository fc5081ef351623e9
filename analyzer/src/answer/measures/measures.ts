import type { Report, RunFacts, RunStatus } from "@headwater/model";
import { maxBy } from "../../common/collections.ts";
import { sumKnown } from "../../common/numbers.ts";
import { runUsage } from "../../link/cost/usage.ts";
import { runDepth } from "../../link/graph/depth.ts";
import { type Event, hasDetails, hasRealTime, isEffect } from "../../read/event.ts";
import { progressOf } from "../expansion/expansion.ts";
import { boundaries } from "../horizon/boundaries.ts";
import { irreversibleRisk } from "../horizon/horizon.ts";
import { coverageOf } from "../horizon/validation-distance.ts";
import { exposureOf, lifetimeOf } from "./first-error.ts";
import { addFraction, type Fraction } from "./fraction.ts";
import { CAPABILITIES, errorsOf, RATES, type Scored } from "./score-lines.ts";
import { traitKeys } from "./traits.ts";

const LINES = [...RATES, ...CAPABILITIES];

/** Undefined for a run that neither passed nor failed, such as one that is unfinished or was cancelled. */
export function hasPassed(status: RunStatus): boolean | undefined {
  if (status === "completed") return true;
  return status === "failed" || status === "partially-completed" || status === "expired" ? false : undefined;
}

/** What one run adds to the figures over many. */
export function measure(
  run: Scored,
  { status, task, start, end }: Report["run"],
): Pick<RunFacts, "measures" | "progress" | "traits"> {
  const passed = hasPassed(status);
  const lifetime = lifetimeOf(run, status);
  const progress = progressGains(run.where(hasDetails));
  const slowestCheck = maxBy(run.survey(coverageOf), ({ steps }) => steps);
  const figures = {
    passed,
    steps: run.steps.length,
    costUsd: run.survey(runUsage).total().costUsd,
    durationMs: start && end ? Number(BigInt(end) - BigInt(start)) / 1e6 : null,
    ...lifetime,
    failedWithoutError: passed === false && !lifetime.metError,
    declaresProgress: progress.length > 0,
    depth: run.survey(runDepth).greatest,
    validationDistance: slowestCheck?.steps,
    irreversibleRisk: irreversibleRisk(run.where(isEffect)),
    boundaries: run.survey(boundaries).size,
  };
  const measures: RunFacts["measures"] = {};
  for (const [name, value] of Object.entries(figures)) if (value != null) measures[name] = Number(value);
  for (const { name, fraction } of LINES) if (fraction) addFraction(measures, name, fraction(run));
  for (const [trigger, fraction] of exposureOf(run, lifetime)) addFraction(measures, `after-${trigger}`, fraction);
  const { steps, ms } = timesToRecover(errorsOf(run));
  addFraction(measures, "recovery-steps", steps);
  addFraction(measures, "recovery-ms", ms);
  return {
    measures,
    progress,
    traits: task === undefined ? [] : traitKeys(run),
  };
}

/** From the first error of each series of tries to the end of what made up for it. */
function timesToRecover(errors: Event[]): Record<"steps" | "ms", Fraction> {
  const spells = errors.flatMap((from) =>
    from.recoveredBy && from.retryOf?.status !== "error" ? { from, to: from.recoveredBy } : [],
  );
  const steps = spells.flatMap(({ from, to }) => (from.step && to.step ? to.step - from.step : []));
  const times = spells
    .filter(({ from, to }) => hasRealTime(from) && hasRealTime(to))
    .map(({ from, to }) => Math.max(0, Number(to.end - from.end) / 1e6));
  return { steps: [sumKnown(steps) ?? 0, steps.length], ms: [sumKnown(times) ?? 0, times.length] };
}

function progressGains(steps: Event[]): RunFacts["progress"] {
  const gains: RunFacts["progress"] = [];
  let reached = 0;
  for (const event of steps) {
    const progress = progressOf([event]);
    if (progress === null) continue;
    gains.push({ step: event.step ?? 0, gain: progress - reached });
    reached = progress;
  }
  return gains;
}
