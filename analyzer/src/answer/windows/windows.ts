import {
  Conversation,
  ConversationQuery,
  clearCause,
  DriftQuery,
  DriftWindow,
  type EventPage,
  type EventPageQuery,
  GraphQuery,
  GraphWindow,
  ListPage,
  ListQuery,
  Opening,
  type RunEvent,
  type Slice,
  SliceQuery,
  SliceSummary,
  Timeline,
  TimelineQuery,
  Why,
} from "@headwater/model";
import { z } from "zod";
import type { Analysis } from "../../analysis.ts";
import { conversation } from "../conversation/conversation.ts";
import { trailsOf } from "../conversation/trails.ts";
import { diagnose } from "../diagnosis/diagnosis.ts";
import { perAnalysis, question } from "../question.ts";
import { boundedWhy } from "./citations.ts";
import { driftWindows } from "./drift-window.ts";
import { eventPage } from "./event-page.ts";
import { graphWindow } from "./graph-window.ts";
import { listPage } from "./list-page.ts";
import { opening } from "./opening.ts";
import { type Match, search } from "./search.ts";
import { sliceSummary } from "./slice-summary.ts";
import { stepGraph } from "./step-graph.ts";
import { orderAxis, timeAxis } from "./time-axis.ts";
import { timeline } from "./timeline.ts";

const report = perAnalysis((analysis) => analysis.report());
const steps = perAnalysis((analysis) =>
  report(analysis)
    .events.filter(({ step }) => step !== undefined)
    .sort((a, b) => (a.step ?? 0) - (b.step ?? 0)),
);
const graph = perAnalysis((analysis) => stepGraph(steps(analysis), report(analysis).events, report(analysis).edges));
const isTimed = ({ described }: Analysis): boolean => described.start !== null;
const axis = perAnalysis((analysis) =>
  (isTimed(analysis) && steps(analysis).length > 0 ? timeAxis : orderAxis)(steps(analysis)),
);
const drift = perAnalysis((analysis) => driftWindows(report(analysis).drift, steps(analysis)));
const diagnosis = perAnalysis(diagnose);
const trails = perAnalysis(({ linked }) => trailsOf(linked));

// Folding, moving the window and turning a page ask for the same slice again.
const latestSlices = new WeakMap<Analysis, { key: string; slice: Slice }>();
function sliceOf(analysis: Analysis, query: SliceQuery): Slice {
  const key = JSON.stringify(query);
  const latest = latestSlices.get(analysis);
  const slice = latest?.key === key ? latest.slice : analysis.slice(query);
  latestSlices.set(analysis, { key, slice });
  return slice;
}

/** The steps behind the run's problem, and those quoted with it, by their places. */
const causalPath = perAnalysis((analysis) => {
  const { attribution, evidence } = diagnosis(analysis);
  const causes = attribution ? sliceOf(analysis, { causes: attribution.surface }).events : [];
  const quoted = attribution ? evidence.flatMap(({ event, parts }) => (parts[0] === "answer" ? [] : event)) : [];
  return new Set([...causes, ...quoted].flatMap(({ step }) => (step ? step - 1 : [])));
});

// Each page of a search's results asks for the same search again.
const latestSearches = new WeakMap<Analysis, { text: string; matches: Map<string, Match> }>();
function matchesOf(analysis: Analysis, text: string): Map<string, Match> {
  const latest = latestSearches.get(analysis);
  const matches = latest?.text === text ? latest.matches : search(analysis.linked.events, text);
  latestSearches.set(analysis, { text, matches });
  return matches;
}

/** Answers whose size follows the screen's, and not the run's. They are the UI's, and free to change with it. */
export const WINDOWS = {
  opening: question({
    path: "opening",
    summary: "A run's report, abridged if the run is large.",
    gives: Opening,
    answer: perAnalysis((analysis) =>
      opening(report(analysis), steps(analysis), analysis.worst(), diagnosis(analysis)),
    ),
  }),
  listPage: question({
    path: "list",
    summary: "A page of one of the report's lists, and its true length.",
    query: ListQuery,
    gives: ListPage,
    answer: (analysis, query) => listPage(report(analysis), query),
  }),
  sliceSummary: question({
    path: "slice",
    summary: "A slice's counts and gaps, without its events.",
    query: SliceQuery,
    gives: SliceSummary,
    answer: (analysis, query) => sliceSummary(sliceOf(analysis, query)),
  }),
  driftWindow: question({
    path: "drift",
    summary: "A run's drift, with no more points than a chart can show.",
    query: DriftQuery,
    gives: DriftWindow,
    answer: (analysis, query) => drift(analysis)(query),
  }),
  whyWindow: question({
    path: "why",
    summary: "Why an event happened, with any very long part shortened.",
    query: z.strictObject({ event: z.string() }),
    gives: Why,
    answer: (analysis, { event }) => boundedWhy(analysis.why(event), report(analysis).events),
  }),
  graphWindow: question({
    path: "graph",
    summary: "At most 300 rows of a run's graph, folded as asked, with one event's slice marked.",
    query: GraphQuery,
    gives: GraphWindow,
    answer(analysis, query) {
      const { events } = report(analysis);
      const { attribution } = diagnosis(analysis);
      const path = query.only ? causalPath(analysis) : undefined;
      const cause = query.impact ? clearCause(attribution) : undefined;
      const target = events.find(({ id }) => id === query.event)?.id ?? cause?.event ?? attribution?.surface;
      const slice =
        target && sliceOf(analysis, { [query.impact ? "impact" : "causes"]: target, context: query.context });
      return graphWindow(graph(analysis), query, slice || undefined, attribution?.suspects[0]?.event ?? target, path);
    },
  }),
  timeline: question({
    path: "timeline",
    summary: "A run's steps in lanes, on a time axis whose long waits are folded.",
    query: TimelineQuery,
    gives: Timeline,
    answer: (analysis, query) => timeline(steps(analysis), axis(analysis), isTimed(analysis), query),
  }),
  conversation: question({
    path: "conversation",
    summary: "Some of a run's steps in full text, with where each value came from and went.",
    query: ConversationQuery,
    gives: Conversation,
    answer: (analysis, query) => conversation(analysis.linked, trails(analysis), query),
  }),
};

export function pageOfEvents(
  analysis: Analysis,
  query: Omit<EventPageQuery, "slice"> & { slice?: SliceQuery },
): EventPage {
  const { slice, ...paging } = query;
  const matches = query.text?.trim() ? matchesOf(analysis, query.text.trim()) : undefined;
  if (!slice) return eventPage(query.steps ? steps(analysis) : report(analysis).events, paging, matches);
  const { events, counterfactual } = sliceOf(analysis, slice);
  const judgedSo = ({ id }: RunEvent): boolean => counterfactual?.verdicts[id] === query.verdict;
  const page = eventPage(query.verdict ? steps(analysis).filter(judgedSo) : events, paging, matches);
  return { ...page, events: page.events.map((event) => ({ ...event, verdict: counterfactual?.verdicts[event.id] })) };
}
