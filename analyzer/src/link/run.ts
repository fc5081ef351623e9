// The second floor: what depends on what, by values, resources, retries and authority.

import type { ErasureLoss, Policy, RunEvent, TraceRecord } from "@headwater/model";
import { DEFAULT_LIMITS } from "@headwater/model";
import { flatMap, unique } from "../common/collections.ts";
import { Flow, isSettling } from "../common/flow.ts";
import { once } from "../common/once.ts";
import { push, UndoableMap } from "../common/undo.ts";
import type { Event } from "../read/event.ts";
import { isStep } from "../read/event.ts";
import type { Entry } from "../read/events/entries.ts";
import { Entries } from "../read/events/entries.ts";
import { isLeftByErasure, lossToErasure } from "../read/events/erasures.ts";
import { foldHeartbeat } from "../read/events/heartbeats.ts";
import { RecordSurvey } from "../read/events/record-survey.ts";
import { Gaps } from "../read/gaps.ts";
import { read } from "../read/index.ts";
import type { Link } from "../read/link.ts";
import { linkChecks } from "./actions/check-links.ts";
import { readActions } from "./actions/read-actions.ts";
import type { Repeat } from "./actions/repeats.ts";
import { findRepeats } from "./actions/repeats.ts";
import { linkResources } from "./actions/resource-links.ts";
import { applyDeclaredRecoveries, inferRetries } from "./actions/retries.ts";
import { firstAlike } from "./alike.ts";
import { policyFor } from "./authority/policy.ts";
import type { Authority } from "./authority/standing.ts";
import { readAuthority } from "./authority/standing.ts";
import { priceCalls } from "./cost/price-calls.ts";
import { orderByCause } from "./graph/causal-order.ts";
import { closeGraph } from "./graph/graph.ts";
import type { Survey, Surveys } from "./surveys.ts";
import { distinct, surveysOf } from "./surveys.ts";
import { toRunEvent } from "./to-run-event.ts";
import { linkAnswers, linkHandovers } from "./turns/agent-links.ts";
import { linkPrompted } from "./turns/prompted-links.ts";
import { assignLoops, assignRounds } from "./turns/rounds.ts";
import type { Sleep } from "./turns/wake-ups.ts";
import { readWakeUps } from "./turns/wake-ups.ts";
import { traceValues } from "./values/trace-values.ts";
import type { Use } from "./values/use.ts";
import { linkValues } from "./values/value-links.ts";

/** A run's events and what depends on what. Every analysis starts from this. It holds until the run grows. */
export interface Run extends Surveys {
  /** Causes before their consequences. */
  events: Event[];
  steps: Event[];
  /** An event as answers give it. It is made once, and shared among them. */
  shown(event: Event): RunEvent;
  /** By their consequences. */
  links(): Link[];
  /** Those that were found again, and so are not among `links`. */
  repeatedLinks: Link[];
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

export interface RunOptions {
  maxEvents?: number;
  policies?: Policy[];
  /** False leaves out the costs that come from the installed table of prices, and the gaps in the totals. */
  listPrices?: boolean;
  /** How many of the latest events a new record may come before, or change, at no cost. Infinity is for one use. */
  tail: number;
}

/** Gives a function that takes more records, and gives the run so far. It throws `Unsettled` if it cannot go on. */
export function startRun(options: RunOptions): (records: TraceRecord[]) => Run {
  const { maxEvents = DEFAULT_LIMITS.events, policies = [], listPrices = true, tail } = options;
  const flow = new Flow<Entry>();
  const entries = new Entries(maxEvents, tail);
  const survey = new RecordSurvey();
  const gaps = new Gaps();
  const identity = Symbol();
  flow.input.finally(() => {
    for (const message of entries.overLimit) gaps.add("event-limit", message);
  });
  const spans = read(flow.input, survey, gaps);

  // What the trace states may contradict its clocks, so it settles the order. What is inferred follows that order.
  const events = orderByCause(spans.events, gaps);
  assignRounds(events);
  assignLoops(events);
  linkPrompted(events);
  const sleeps = readWakeUps(events);
  linkHandovers(events);
  linkAnswers(events);
  if (listPrices) priceCalls(events, gaps);
  const chosen = policyFor(events, policies);
  const unclassified = readActions(events, () => chosen().policy?.effects);
  const erased = events.conclude(() => lossToErasure(events.items, survey.erasures, survey.rooted));
  const traced = traceValues(events, gaps);
  inferRetries(events);
  linkResources(events);
  linkChecks(events);
  const authority = readAuthority(events, () => ({ ...chosen(), erased: erased() }));
  linkValues(events, traced);
  const { repeatedLinks } = closeGraph(events);
  const alike = firstAlike(events);
  const repeats = findRepeats(events);
  applyDeclaredRecoveries(events);
  const progress = { settled: 0 };
  events.inBatches((batch) => isSettling() && (progress.settled += batch.length));
  let run: Run;
  const surveys = surveysOf(
    events,
    () => flow.catchUp(),
    () => run,
  );
  const steps: Event[] = [];
  events.each((event) => isStep(event) && push(steps, event));
  const traceIds = distinct(({ span }) => span.traceId)(events);

  return (records) => {
    survey.add(records);
    const news = records.filter((record) => !isLeftByErasure(record) && !foldHeartbeat(record, entries, spans.eventOf));
    const { from, entries: ordered, cut } = entries.add(news);
    flow.advance(from, ordered, cut);

    const { items } = events;
    const shown = once(() => new Array<RunEvent | undefined>(items.length));
    run = {
      ...surveys,
      events: items,
      steps,
      shown: (event) => (shown()[event.index] ??= toRunEvent(event)),
      links: once(() => flatMap(items, ({ causes }) => causes as Link[])),
      repeatedLinks,
      withId: (id) => surveys.survey(byId).get(id),
      uses: traced,
      alike,
      repeats,
      unclassifiedTools: [...unclassified],
      sleeps,
      authority: authority(),
      policy: chosen().policy,
      gaps,
      erased: erased(),
      // A run with no events left still has traces.
      traceIds: items.length > 0 ? [...traceIds] : unique(survey.erasures.map(({ traceId }) => traceId)).sort(),
      settled: { of: identity, upTo: progress.settled },
    };
    return run;
  };
}

const byId: Survey<Map<string, Event>> = (events) => {
  const found = new UndoableMap<string, Event>();
  events.each((event) => found.has(event.id) || found.set(event.id, event));
  return found;
};
