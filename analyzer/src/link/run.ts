// The second floor: what depends on what, by values, resources, retries and authority.

import type { ErasureLoss, Policy, RunEvent } from "@headwater/model";
import { flatMap, unique } from "../common/collections.ts";
import { isSettling } from "../common/flow.ts";
import { once } from "../common/once.ts";
import { push, UndoableMap } from "../common/undo.ts";
import type { Edge } from "../read/edge.ts";
import { type Event, isStep } from "../read/event.ts";
import { lossToErasure } from "../read/events/erasures.ts";
import type { Gaps } from "../read/gaps.ts";
import type { Read } from "../read/index.ts";
import { linkChecks, linkJudged } from "./actions/check-edges.ts";
import { readActions } from "./actions/read-actions.ts";
import { findRepeats, type Repeat } from "./actions/repeats.ts";
import { linkResources } from "./actions/resource-edges.ts";
import { applyDeclaredRecoveries, inferRetries } from "./actions/retries.ts";
import { firstAlike } from "./alike.ts";
import { policyFor } from "./authority/policy.ts";
import { type Authority, readAuthority } from "./authority/standing.ts";
import { priceCalls } from "./cost/price-calls.ts";
import { orderByCause } from "./graph/causal-order.ts";
import { closeGraph, type Direction } from "./graph/graph.ts";
import { linkGrounds } from "./grounds/index.ts";
import { dropDocuments } from "./grounds/rerankers.ts";
import { distinct, type Survey, type Surveys, surveysOf } from "./surveys.ts";
import { toRunEvent } from "./to-run-event.ts";
import { linkAnswers, linkHandovers } from "./turns/agent-edges.ts";
import { linkPrompted } from "./turns/prompted-edges.ts";
import { assignLoops, assignRounds } from "./turns/rounds.ts";
import { readWakeUps, type Sleep } from "./turns/wake-ups.ts";
import { traceValues } from "./values/trace-values.ts";
import type { Use } from "./values/use.ts";
import { linkValues } from "./values/value-edges.ts";

/** A run's events and what depends on what. Every analysis starts from this. It holds until the run grows. */
export interface Run extends Surveys {
  /** Causes before their consequences. */
  events: Event[];
  steps: Event[];
  /** An event as answers give it. It is made once, and shared among them. */
  shown(event: Event): RunEvent;
  /** By their consequences. */
  edges(): Edge[];
  /** Those that were found again, and so are not among `edges`. */
  repeatedEdges: Edge[];
  /** The links that findings and verdicts add, by the event at either end. Only `linksOf` and `edges` give them. */
  cited?: Record<Direction, Map<Event, Edge[]>>;
  withId(id: string): Event | undefined;
  /** By event index. */
  uses: Use[][];
  /** By event index: the first step with the same name, input, output and error. */
  alike: Event[];
  repeats: Map<Event, Repeat>;
  unclassifiedTools: string[];
  sleeps: Sleep[];
  authority: Authority;
  policy?: Policy;
  gaps: Gaps;
  erased?: ErasureLoss;
  traceIds: string[];
  /** For as long as `of` is the same, the events before this index stay, but for how they were recovered or approved. */
  settled: { of: symbol; upTo: number };
}

export interface LinkOptions {
  policies?: Policy[];
  /** False leaves out the costs that come from the installed table of prices, and the gaps in the totals. */
  listPrices?: boolean;
}

/** Adds this floor's passes to the flow. Gives the run as it stands after the latest sweep. */
export function link({ events: spans, records, gaps }: Read, options: LinkOptions): () => Run {
  const { policies = [], listPrices = true } = options;
  // What the trace states may contradict its clocks, so it settles the order. What is inferred follows that order.
  const events = orderByCause(spans, gaps);
  assignRounds(events);
  assignLoops(events);
  linkPrompted(events);
  const sleeps = readWakeUps(events);
  linkHandovers(events);
  linkAnswers(events);
  if (listPrices) priceCalls(events, gaps);
  const { policy, hasRival } = policyFor(events, policies);
  const unclassified = readActions(events, policy?.effects);
  const erased = events.relyOn(() => lossToErasure(events.items, records.erasures, records.rooted));
  dropDocuments(events);
  const uses = traceValues(events, gaps);
  inferRetries(events);
  linkResources(events);
  linkChecks(events);
  linkJudged(events);
  const authority = readAuthority(events, { policy, hasRival, erased });
  linkValues(events, uses);
  linkGrounds(events, uses);
  const { repeatedEdges } = closeGraph(events);
  const alike = firstAlike(events);
  const repeats = findRepeats(events);
  applyDeclaredRecoveries(events);

  const settled = { of: Symbol(), upTo: 0 };
  events.inBatches((batch) => {
    if (isSettling()) settled.upTo += batch.length;
  });
  const steps: Event[] = [];
  events.each((event) => isStep(event) && push(steps, event));
  const traceIds = distinct(({ span }) => span.traceId)(events);
  let run: Run;
  const { survey, where, ofKind } = surveysOf(events, () => run);

  return () => {
    const { items } = events;
    const shown = once(() => new Array<RunEvent | undefined>(items.length));
    run = {
      survey,
      where,
      ofKind,
      events: items,
      steps,
      shown: (event) => (shown()[event.index] ??= toRunEvent(event)),
      edges: once(() => flatMap(items, ({ causes }) => causes as Edge[])),
      repeatedEdges,
      withId: (id) => survey(byId).get(id),
      uses,
      alike,
      repeats,
      unclassifiedTools: [...unclassified],
      sleeps,
      authority,
      policy,
      gaps,
      erased,
      // A run with no events left still has traces.
      traceIds: items.length > 0 ? [...traceIds] : unique(records.erasures.map(({ traceId }) => traceId)).sort(),
      settled: { ...settled },
    };
    return run;
  };
}

const byId: Survey<Map<string, Event>> = (events) => {
  const found = new UndoableMap<string, Event>();
  events.each((event) => found.has(event.id) || found.set(event.id, event));
  return found;
};
