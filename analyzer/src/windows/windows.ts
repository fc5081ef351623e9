import type {
  EventPage,
  EventPageQuery,
  GraphQuery,
  GraphWindow,
  Opening,
  Report,
  Slice,
  SliceQuery,
  Timeline,
  TimelineQuery,
} from "@headwater/model";
import { once } from "../once.ts";
import { eventPage } from "./event-page.ts";
import { graphWindow } from "./graph-window.ts";
import { opening } from "./opening.ts";
import { stepGraph } from "./step-graph.ts";
import { orderAxis, timeAxis } from "./time-axis.ts";
import { timeline } from "./timeline.ts";

/** Answers whose size follows the screen's, and not the run's. */
export interface Windows {
  opening(): Opening;
  eventPage(query: EventPageQuery): EventPage;
  graphWindow(query: GraphQuery): GraphWindow;
  timeline(query: TimelineQuery): Timeline;
}

export function windowsOn(makeReport: () => Report, makeSlice: (query: SliceQuery) => Slice): Windows {
  const report = once(makeReport);
  const steps = once(() =>
    report()
      .events.filter(({ step }) => step !== undefined)
      .sort((a, b) => (a.step ?? 0) - (b.step ?? 0)),
  );
  const graph = once(() => stepGraph(steps(), report().events, report().edges));
  const timed = (): boolean => report().run.start !== null;
  const axis = once(() => (timed() && steps().length > 0 ? timeAxis : orderAxis)(steps()));

  // Folding and moving the window ask for the same slice again.
  let latest: { key: string; slice: Slice } | undefined;
  function sliceFor(query: SliceQuery): Slice {
    const key = JSON.stringify(query);
    if (latest?.key !== key) latest = { key, slice: makeSlice(query) };
    return latest.slice;
  }

  return {
    opening: once(() => opening(report(), steps())),
    eventPage: (query) => eventPage(query.steps ? steps() : report().events, query),
    graphWindow(query) {
      const { events, attribution } = report();
      const target = events.find(({ id }) => id === query.event)?.id ?? attribution?.surface;
      const slice = target && sliceFor({ [query.impact ? "impact" : "causes"]: target, context: query.context });
      return graphWindow(graph(), query, slice || undefined, attribution?.suspects[0]?.event ?? target);
    },
    timeline: (query) => timeline(steps(), axis(), timed(), query),
  };
}
