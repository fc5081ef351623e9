import {
  clearCause,
  type DriftQuery,
  type DriftWindow,
  type EventPage,
  type EventPageQuery,
  type GraphQuery,
  type GraphWindow,
  type ListPage,
  type ListQuery,
  type Opening,
  type Report,
  type RunEvent,
  type Slice,
  type SliceQuery,
  type SliceSummary,
  type Timeline,
  type TimelineQuery,
  type Why,
} from "@headwater/model";
import { once } from "../../common/once.ts";
import { boundedWhy } from "./citations.ts";
import { driftWindows } from "./drift-window.ts";
import { eventPage } from "./event-page.ts";
import { graphWindow } from "./graph-window.ts";
import { listPage } from "./list-page.ts";
import { opening } from "./opening.ts";
import { sliceSummary } from "./slice-summary.ts";
import { stepGraph } from "./step-graph.ts";
import { orderAxis, timeAxis } from "./time-axis.ts";
import { timeline } from "./timeline.ts";

/** Answers whose size follows the screen's, and not the run's. */
export interface Windows {
  opening(): Opening;
  /** `slice` is `query.slice`, once read. */
  eventPage(query: EventPageQuery, slice?: SliceQuery): EventPage;
  listPage(query: ListQuery): ListPage;
  sliceSummary(query: SliceQuery): SliceSummary;
  driftWindow(query: DriftQuery): DriftWindow;
  whyWindow(event: string): Why;
  graphWindow(query: GraphQuery): GraphWindow;
  timeline(query: TimelineQuery): Timeline;
}

export function windowsOn(
  makeReport: () => Report,
  makeSlice: (query: SliceQuery) => Slice,
  makeWhy: (event: string) => Why,
): Windows {
  const report = once(makeReport);
  const steps = once(() =>
    report()
      .events.filter(({ step }) => step !== undefined)
      .sort((a, b) => (a.step ?? 0) - (b.step ?? 0)),
  );
  const graph = once(() => stepGraph(steps(), report().events, report().edges));
  const timed = (): boolean => report().run.start !== null;
  const axis = once(() => (timed() && steps().length > 0 ? timeAxis : orderAxis)(steps()));
  const drift = once(() => driftWindows(report().drift, steps()));

  // Folding, moving the window and turning a page ask for the same slice again.
  let latest: { key: string; slice: Slice } | undefined;
  function sliceFor(query: SliceQuery): Slice {
    const key = JSON.stringify(query);
    if (latest?.key !== key) latest = { key, slice: makeSlice(query) };
    return latest.slice;
  }

  return {
    opening: once(() => opening(report(), steps())),
    eventPage(query, sliceQuery) {
      if (!sliceQuery) return eventPage(query.steps ? steps() : report().events, query);
      const { events, counterfactual } = sliceFor(sliceQuery);
      const judgedSo = ({ id }: RunEvent): boolean => counterfactual?.verdicts[id] === query.verdict;
      const page = eventPage(query.verdict ? steps().filter(judgedSo) : events, query);
      return {
        ...page,
        events: page.events.map((event) => ({ ...event, verdict: counterfactual?.verdicts[event.id] })),
      };
    },
    listPage: (query) => listPage(report(), query),
    sliceSummary: (query) => sliceSummary(sliceFor(query)),
    whyWindow: (event) => boundedWhy(makeWhy(event), report().events),
    driftWindow: (query) => drift()(query),
    graphWindow(query) {
      const { events, attribution } = report();
      const cause = query.impact ? clearCause(attribution) : undefined;
      const target = events.find(({ id }) => id === query.event)?.id ?? cause?.event ?? attribution?.surface;
      const slice = target && sliceFor({ [query.impact ? "impact" : "causes"]: target, context: query.context });
      return graphWindow(graph(), query, slice || undefined, attribution?.suspects[0]?.event ?? target);
    },
    timeline: (query) => timeline(steps(), axis(), timed(), query),
  };
}
