import type { Edge, ErasureLoss, Policy, RunEvent, TraceRecord } from "@headwater/model";
import { linkChecks } from "./actions/check-links.ts";
import { readActions } from "./actions/read-actions.ts";
import { findRepeats, type Repeat } from "./actions/repeats.ts";
import { linkResources } from "./actions/resource-links.ts";
import { linkRetries } from "./actions/retries.ts";
import { type Authority, readAuthority } from "./authority/standing.ts";
import { unique } from "./collections.ts";
import { linkAnswers, linkHandovers } from "./conversation/agent-links.ts";
import { readConversation } from "./conversation/index.ts";
import { linkPrompted } from "./conversation/prompted-links.ts";
import { assignLoops, assignRounds } from "./conversation/rounds.ts";
import { readWakeUps, type Sleep } from "./conversation/wake-ups.ts";
import { priceCalls } from "./cost/price-calls.ts";
import { firstAlike } from "./events/alike.ts";
import { findErasureGaps, isLeftByErasure, lossToErasure } from "./events/erasures.ts";
import { type Event, isStep } from "./events/event.ts";
import { Gaps } from "./events/gaps.ts";
import { readEvents } from "./events/read-events.ts";
import { findRecordGaps } from "./events/record-gaps.ts";
import { assignThreads } from "./events/threads.ts";
import { toRunEvent } from "./events/to-run-event.ts";
import { orderByCause } from "./graph/causal-order.ts";
import { declaredLinks } from "./graph/declared-links.ts";
import { Graph } from "./graph/graph.ts";
import { type Link, toEdge } from "./graph/link.ts";
import { once } from "./once.ts";
import { policyFor } from "./policy.ts";
import { traceValues } from "./values/trace-values.ts";
import type { Use } from "./values/use.ts";
import { valueLinks } from "./values/value-links.ts";

/** A run's events and what depends on what. Every analysis starts from this. */
export interface Run {
  /** Causes before their consequences. */
  events: Event[];
  steps: Event[];
  /** An event as answers give it. It is made once, and shared among them. */
  shown(event: Event): RunEvent;
  /** The graph's links as answers give them, likewise. */
  edges(): Edge[];
  withId(id: string): Event | undefined;
  graph: Graph;
  /** As they were found. The graph keeps one of each kind between two events. */
  links: Link[];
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
}

export function buildRun(records: TraceRecord[], maxEvents: number, policies: Policy[] = [], listPrices = true): Run {
  const gaps = new Gaps();
  const spans = readEvents(
    records.filter((record) => !isLeftByErasure(record)),
    maxEvents,
    gaps,
  );
  findErasureGaps(spans.events, records, gaps);
  findRecordGaps(spans.events, records, gaps);
  assignThreads(spans.events);

  // What the trace states may contradict its clocks, so it settles the order. What is inferred follows that order.
  const stated = declaredLinks(spans.bySpan, gaps);
  const { events, links } = orderByCause(readConversation(spans.events, stated), stated, gaps);
  assignRounds(events);
  assignLoops(events);
  linkPrompted(events, links);
  const sleeps = readWakeUps(events, links);
  linkHandovers(events, links);
  linkAnswers(events, links);
  if (listPrices) priceCalls(events, gaps);
  const { policy, hasRival } = policyFor(events, policies);
  const unclassifiedTools = [...readActions(events, policy?.effects)];
  const uses = traceValues(events, links, gaps);
  linkRetries(events, links);
  linkResources(events, links);
  linkChecks(events, links);
  const erased = lossToErasure(events, records);
  const authority = readAuthority(events, links, { policy, hasRival, erased });

  const all = links.concat(valueLinks(events, uses));
  const graph = new Graph(events.length, all);
  const shown = new Array<RunEvent | undefined>(events.length);
  const byId = once(() => {
    const byId = new Map<string, Event>();
    for (const event of events.toReversed()) byId.set(event.id, event);
    return byId;
  });
  return {
    events,
    steps: events.filter(isStep),
    shown: (event) => (shown[event.index] ??= toRunEvent(event)),
    edges: once(() => graph.links.map(toEdge)),
    withId: (id) => byId().get(id),
    graph,
    links: all,
    uses,
    alike: firstAlike(events),
    repeats: findRepeats(events, graph),
    unclassifiedTools,
    sleeps,
    authority,
    policy,
    gaps,
    erased,
    // A run with no events left still has traces.
    traceIds:
      events.length > 0
        ? unique(events.map(({ span }) => span.traceId))
        : unique(records.map(({ traceId }) => traceId)).sort(),
  };
}
