import type {
  ConversationQuery,
  DriftQuery,
  EventPageQuery,
  GraphQuery,
  ListQuery,
  NewAnnotation,
  SliceQuery,
  TimelineQuery,
} from "@headwater/model";
import type { Analysis } from "./analysis.ts";
import type { Outline } from "./answer/diff/outline.ts";

/** A question about one run, as plain data, so that it can cross to a worker thread or a server. */
export type Question =
  | { ask: "report" }
  | { ask: "summary" }
  | { ask: "brief" }
  | { ask: "outline" }
  | { ask: "diff"; other: Outline }
  | { ask: "draftAnnotation"; given: NewAnnotation; at: string }
  | { ask: "opening" }
  | { ask: "eventPage"; query: EventPageQuery; slice?: SliceQuery }
  | { ask: "listPage"; query: ListQuery }
  | { ask: "sliceSummary"; query: SliceQuery }
  | { ask: "driftWindow"; query: DriftQuery }
  | { ask: "whyWindow"; event: string }
  | { ask: "graphWindow"; query: GraphQuery }
  | { ask: "timeline"; query: TimelineQuery }
  | { ask: "why"; event?: string }
  | { ask: "slice"; query: SliceQuery }
  | { ask: "conversation"; query: ConversationQuery }
  | { ask: "state"; nowMs: number }
  | { ask: "event"; event: string };

export type Answer<Q extends Question> = ReturnType<Analysis[Q["ask"]]>;

export function answer<Q extends Question>(analysis: Analysis, question: Q): Answer<Q>;
export function answer(analysis: Analysis, question: Question): Answer<Question> {
  switch (question.ask) {
    case "report":
      return analysis.report();
    case "summary":
      return analysis.summary();
    case "brief":
      return analysis.brief();
    case "draftAnnotation":
      return analysis.draftAnnotation(question.given, question.at);
    case "outline":
      return analysis.outline();
    case "diff":
      return analysis.diff(question.other);
    case "opening":
      return analysis.opening();
    case "eventPage":
      return analysis.eventPage(question.query, question.slice);
    case "listPage":
      return analysis.listPage(question.query);
    case "sliceSummary":
      return analysis.sliceSummary(question.query);
    case "driftWindow":
      return analysis.driftWindow(question.query);
    case "whyWindow":
      return analysis.whyWindow(question.event);
    case "graphWindow":
      return analysis.graphWindow(question.query);
    case "timeline":
      return analysis.timeline(question.query);
    case "why":
      return analysis.why(question.event);
    case "slice":
      return analysis.slice(question.query);
    case "conversation":
      return analysis.conversation(question.query);
    case "state":
      return analysis.state(question.nowMs);
    case "event":
      return analysis.event(question.event);
  }
}
