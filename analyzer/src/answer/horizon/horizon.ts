import type { Horizon, Policy, Reversibility } from "@headwater/model";
import { count, maxBy, unique } from "../../common/collections.ts";
import { greatest, rounded, share } from "../../common/numbers.ts";
import { mayHaveTakenEffect } from "../../judge/lasting.ts";
import { runDepth } from "../../link/graph/depth.ts";
import { walk } from "../../link/graph/graph.ts";
import type { Run } from "../../link/run.ts";
import { type Edge, isStrong } from "../../read/edge.ts";
import { type Event, hasRealTime, isStep } from "../../read/event.ts";
import { boundaries } from "./boundaries.ts";
import { descendantCounts } from "./descendants.ts";
import { recoveryCost } from "./recovery-cost.ts";
import { stateSize } from "./state-size.ts";
import { timeSplit } from "./time-split.ts";
import { type Coverage, coverageOf, spreadOf } from "./validation-distance.ts";

const RISK: Record<Reversibility, number> = {
  reversible: 0,
  compensatable: 0.5,
  partial: 0.5,
  irreversible: 1,
  unknown: 1,
};
const WIDEST_SHOWN = 5;

const WHY_NULL: Partial<Record<keyof Horizon, string>> = {
  validationDistance: "No validation depends on an action.",
  score: "No validation depends on an action.",
  recoveryCost: "The run has no actions.",
  time: "The source holds no real times.",
  causalHorizonMs: "No outcome is recorded against an action.",
  edgeAgreement: "The run declares no dependencies.",
};

export function horizon(run: Run, failure?: { cause: Event; surface: Event }): Horizon {
  const { steps } = run;
  const depth = run.survey(runDepth).greatest;
  const coverage = run.survey(coverageOf).toSorted((a, b) => a.action.index - b.action.index);
  const { counts, exact } = descendantCounts(run);
  const crossed = [...run.survey(boundaries).values()];
  const crossings = (kind: string): number => count(crossed, (boundary) => boundary === kind);
  const actions = steps.filter((event) => event.kind === "tool");
  const delays = run
    .edges()
    .filter(({ relation, from, to }) => relation === "outcome-of" && hasRealTime(from) && hasRealTime(to));
  const slowest = maxBy(coverage, ({ edges }) => edges);

  const figures: Omit<Horizon, "unmeasured"> = {
    depth,
    validationDistance: slowest
      ? {
          steps: spreadOf(coverage, "steps", counts),
          edges: spreadOf(coverage, "edges", counts),
          covered: coverage.length,
          actions: actions.length,
        }
      : null,
    stateSize: stateSize(run),
    irreversibleRisk: irreversibleRisk(steps),
    boundaries: {
      total: crossed.length,
      process: crossings("process"),
      compaction: crossings("compaction"),
      resume: crossings("resume"),
      handoff: crossings("handoff"),
    },
    recoveryCost: recoveryCost(steps, coverage, failure),
    blastRadius: {
      exact,
      widest: actions
        .filter(({ index }) => counts[index] > 0)
        .sort((a, b) => counts[b.index] - counts[a.index])
        .slice(0, WIDEST_SHOWN)
        .map(({ id, index }) => ({ event: id, descendants: counts[index] })),
    },
    tier:
      unique(steps.map((event) => event.task)).length > 1
        ? "several-tasks"
        : crossed.length > 0 || steps.some((event) => event.delegation && event.kind === "model")
          ? "several-contexts"
          : "one-context",
    time: timeSplit(run),
    causalHorizonMs:
      delays.length === 0
        ? null
        : greatest(delays.map(({ from, to }) => Math.round(Number(to.start - from.end) / 1e6))),
    edgeAgreement: edgeAgreement(run.edges().concat(run.repeatedEdges)),
    score: slowest ? score(run, depth, slowest) : null,
  };
  const unmeasured = Object.fromEntries(
    Object.entries(WHY_NULL).filter(([name]) => figures[name as keyof typeof figures] === null),
  );
  if (figures.score?.value === null) unmeasured.score = "No policy gives the maxima that it is scaled by.";
  return { ...figures, unmeasured };
}

export function irreversibleRisk(steps: Event[]): number {
  let risk = 0;
  for (const event of steps) {
    if (event.kind === "tool" && event.effect && mayHaveTakenEffect(event) && !event.details?.effect?.sandbox)
      risk += RISK[event.effect.reversibility];
  }
  return risk;
}

function score(run: Run, depth: number, { action, validation, edges }: Coverage): Horizon["score"] {
  const { policy } = run;
  const descendants = walk(run, [action], "impact").events.filter((event) => event !== action && isStep(event));
  const blastBeforeCaught = count(descendants, ({ index }) => index <= validation.index);
  const value = policy?.horizon ? scaled([depth, edges, blastBeforeCaught], policy.horizon) : null;
  return { value, event: action.id, depth, validationDistance: edges, blast: descendants.length, blastBeforeCaught };
}

function scaled(
  inputs: number[],
  { maxDepth, maxValidationDistance, maxBlast, weights = [1 / 3, 1 / 3, 1 / 3] }: NonNullable<Policy["horizon"]>,
): number {
  return rounded(
    [maxDepth, maxValidationDistance, maxBlast].reduce((sum, most, at) => sum + (weights[at] * inputs[at]) / most, 0),
  );
}

/** Only the kinds of edge that can be both declared and inferred are compared. */
function edgeAgreement(edges: Edge[]): number | null {
  if (!edges.some(({ basis }) => basis === "declared")) return null;
  const comparable = edges.filter(
    (edge) => isStrong(edge) && !["prompted", "requested", "authority", "grounds"].includes(edge.kind),
  );
  const pairs = (basis: Edge["basis"]): Set<string> =>
    new Set(comparable.flatMap((edge) => (edge.basis === basis ? `${edge.from.index} ${edge.to.index}` : [])));
  const declared = pairs("declared");
  if (declared.size === 0) return null;
  const inferred = pairs("inferred");
  const shared = count([...declared], (pair) => inferred.has(pair));
  return share(shared, declared.size + inferred.size - shared);
}
