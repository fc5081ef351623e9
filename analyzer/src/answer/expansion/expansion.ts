import { type Expansion, type ExpansionFigures, type ExpansionWeights, groupBy } from "@headwater/model";
import { count, flatMap, unique } from "../../common/collections.ts";
import { greatest, rounded, share, sumKnown } from "../../common/numbers.ts";
import { effectiveness, type IsEffective, isWork } from "../../judge/effective.ts";
import { usageOf } from "../../link/cost/usage.ts";
import { depths } from "../../link/graph/depth.ts";
import type { Run } from "../../link/run.ts";
import { isGrounded } from "../../link/values/use.ts";
import { type Event, ids, isAction, isRequest, isStep } from "../../read/event.ts";
import { newKnowledge } from "./knowledge.ts";

const EQUAL_WEIGHTS: ExpansionWeights = { completion: 1, knowledge: 1, risk: 1, options: 1 };

const WHY_NULL: Record<string, string> = {
  inputTokens: "No model call reports its tokens.",
  outputTokens: "No model call reports its tokens.",
  costUsd: "Not every model call has a stated cost, or tokens and a known price.",
  redundantRetryRate: "The run has no actions.",
  firstTrySuccess: "The run has no actions.",
  success: "The run has no actions.",
  actionsPerHumanTurn: "No message or decision of a person is recorded.",
  actionsPerAttentionMinute: "No time of attention is declared.",
  progress: "No checklist or completion is declared.",
  goal: "No checklist or completion is declared.",
  action: "No action has a known outcome.",
  efficiency: "The run has no model calls or actions.",
  observation: "No action has a specific argument that can be traced.",
  verification: "The run has no effect that succeeded.",
  recovery: "The run has no errors.",
  provenance: "The run has no steps.",
};

interface Facts extends Run {
  isEffective: IsEffective;
  knowledge: Float32Array;
  withGaps: Set<Event>;
  weights: ExpansionWeights;
}

export function expansion(run: Run): Expansion {
  const weights = { ...EQUAL_WEIGHTS, ...run.policy?.expansion };
  const facts = {
    ...run,
    weights,
    isEffective: run.survey(effectiveness),
    knowledge: newKnowledge(run.events),
    withGaps: run.gaps.events(),
  };
  const rounds = [...groupBy(run.events, (event) => event.round)].flatMap(([round, events]) =>
    round === undefined ? [] : { round, request: events.find(isRequest)?.id ?? null, ...figures(facts, events) },
  );
  const total = figures(facts, run.events);
  const nulls = Object.entries({ ...total, ...total.trajectory }).filter(([, figure]) => figure === null);
  return {
    rounds: rounds.sort((a, b) => a.round - b.round),
    total,
    wasted: ids(run.steps.filter((event) => isWork(event) && !facts.isEffective(event))),
    weights,
    unmeasured: Object.fromEntries(nulls.map(([name]) => [name, WHY_NULL[name]])),
  };
}

function figures(facts: Facts, events: Event[]): ExpansionFigures {
  const { isEffective, uses } = facts;
  const steps = events.filter(isStep);
  const work = steps.filter(isWork);
  const actions = steps.filter(isAction);
  const retries = actions.filter((event) => event.retryOf || (event.attempt ?? 1) > 1);
  const firstTries = actions.filter((event) => !event.retryOf && (event.attempt ?? 1) === 1);
  const errors = steps.filter((event) => event.status === "error");
  const effects = actions.filter((event) => event.effect && event.status === "ok");
  const specific = flatMap(actions, (event) => uses[event.index]).filter(
    (use) => use.whole && (isGrounded(use) || use.grounding === "ungrounded"),
  );
  const effectiveCount = count(work, isEffective);
  const effectiveActions = count(actions, isEffective);
  const succeeded = (event: Event): boolean => event.status === "ok";
  const attention = sumKnown(steps.map((event) => event.details?.approval?.attentionSeconds)) ?? 0;
  const depthOf = depths(events);
  // A model call and its tool calls are one step, so the model call does not widen their layer.
  const widths = new Array<number>(events.length).fill(0);
  events.forEach((event, place) => {
    if (isWork(event) && !event.reply?.calls.length) widths[depthOf[place]]++;
  });
  const { inputTokens, outputTokens, costUsd } = usageOf(steps);
  const progress = progressOf(events);
  return {
    loops: unique(events.map((event) => event.loop)).length,
    modelCalls: count(steps, (event) => event.kind === "model"),
    actions: count(actions, (event) => event.kind === "tool"),
    validations: count(actions, (event) => event.kind === "validation"),
    retries: retries.length,
    replans: count(steps, ({ details }) => details?.recovery?.type === "replan" || (details?.plan?.version ?? 1) > 1),
    inputTokens,
    outputTokens,
    costUsd,
    effectiveEvents: effectiveCount,
    wastedEvents: work.length - effectiveCount,
    qualityAdjusted: rounded(work.reduce((sum, event) => sum + quality(facts, event), 0)),
    redundantRetryRate: share(
      count(retries, (event) => !isEffective(event)),
      actions.length,
    ),
    firstTrySuccess: share(count(firstTries, succeeded), firstTries.length),
    success: share(
      count(firstTries, (event) => succeeded(event) || event.recoveredBy),
      firstTries.length,
    ),
    actionsPerHumanTurn: share(
      effectiveActions,
      count(steps, (event) => isRequest(event) || event.details?.approval?.decision),
    ),
    actionsPerAttentionMinute: share(effectiveActions, attention / 60),
    progress,
    depth: greatest(depthOf),
    width: greatest(widths),
    trajectory: {
      goal: progress,
      action: share(
        count(actions, succeeded),
        count(actions, (event) => succeeded(event) || event.status === "error"),
      ),
      efficiency: share(effectiveCount, work.length),
      observation: share(count(specific, isGrounded), specific.length),
      verification: share(
        count(effects, (event) => event.consequences.some(({ to }) => to.kind === "validation")),
        effects.length,
      ),
      recovery: share(
        count(errors, (event) => event.recoveredBy),
        errors.length,
      ),
      provenance: share(
        count(steps, (event) => !facts.withGaps.has(event)),
        steps.length,
      ),
    },
  };
}

function quality({ knowledge, weights }: Facts, event: Event): number {
  const progress = event.details?.progress;
  if (!progress) return weights.knowledge * knowledge[event.index];
  const { before = 0, after = before, riskRemoved = 0, optionsOpened = 0 } = progress;
  return (
    weights.completion * Math.max(0, after - before) +
    weights.knowledge * knowledge[event.index] +
    weights.risk * riskRemoved +
    weights.options * optionsOpened
  );
}

export function progressOf(events: Event[]): number | null {
  const { checklist, after } =
    events.findLast(({ details }) => details?.progress?.checklist ?? details?.progress?.after !== undefined)?.details
      ?.progress ?? {};
  if (!checklist) return after ?? null;
  const weight = (items: typeof checklist): number => sumKnown(items.map((item) => item.weight ?? 1)) ?? 0;
  return share(weight(checklist.filter((item) => item.done)), weight(checklist));
}
