import {
  Blame,
  BlameQuery,
  Brief,
  CaseQuery,
  Cases,
  Diagnosis,
  EventDetail,
  FileHistory,
  FileQuery,
  InputError,
  type NewAnnotation,
  type NewScore,
  Report,
  Slice,
  SliceQuery,
  Why,
} from "@headwater/model";
import { z } from "zod";
import type { Analysis } from "./analysis.ts";
import { annotate } from "./answer/annotate.ts";
import { withCited } from "./answer/attribution/blame.ts";
import { diagnose } from "./answer/diagnosis/diagnosis.ts";
import type { Outline } from "./answer/diff/outline.ts";
import { draftScore } from "./answer/draft-score.ts";
import { fileHistory } from "./answer/files/file-history.ts";
import { findEvent } from "./answer/find-event.ts";
import { question } from "./answer/question.ts";
import { casesOf } from "./answer/replay/cases.ts";
import { replayOf } from "./answer/replay/replay.ts";
import { type ReviewRequests, reviewRequests } from "./answer/review/requests.ts";
import { runState } from "./answer/state/run-state.ts";
import { sourcesOf } from "./answer/why/sources.ts";
import { pageOfEvents, WINDOWS } from "./answer/windows/windows.ts";

const BRIEF_CHARACTERS = 200_000;

/** The judge is asked for the cause of what `blame` would explain. With none, of the run's failure, if it has one. */
function forReview(analysis: Analysis, { blame, room }: { blame?: BlameQuery; room: number }): ReviewRequests {
  const failure = analysis.attribution();
  const event = analysis.linked.withId((blame ? analysis.blame(blame) : failure)?.surface ?? "");
  const isFailure = event?.id === failure?.surface || Boolean(blame?.failed && !blame.event && !blame.finding);
  return reviewRequests(analysis.linked, analysis.findings(), event && { event, isFailure }, room);
}

/** Each is served under /api/v1/runs/{id}, and can be asked by any command or MCP tool, of a file or a server. */
export const QUESTIONS = {
  report: question({
    path: "report",
    summary: "A run's events, dependencies, effects and cause of failure.",
    gives: Report,
    answer: (analysis) => analysis.report(),
  }),
  diagnosis: question({
    path: "diagnosis",
    summary: "What went wrong in a run, or else what it did, with the evidence quoted and who said each part.",
    gives: Diagnosis,
    answer: diagnose,
  }),
  why: question({
    path: "why",
    summary: "Why an event happened. By default, the run's last effect.",
    query: z.strictObject({ event: z.string().optional() }),
    gives: Why,
    answer: (analysis, { event }) => analysis.why(event),
  }),
  fileHistory: question({
    path: "file-history",
    summary: "The edits that wrote a file or a line, the request and errors behind each, and the checks after.",
    query: FileQuery,
    gives: FileHistory,
    answer: ({ linked }, { file }) => fileHistory(linked, file),
  }),
  blame: question({
    path: "blame",
    summary: "Where a failure, a finding or any step began to go wrong.",
    query: BlameQuery,
    gives: Blame,
    answer: (analysis, query) => withCited(analysis.linked, analysis.blame(query)),
  }),
  slice: question({
    path: "slice",
    summary: "The events that meet a query, such as what led to an event, or what it led to.",
    query: SliceQuery,
    gives: Slice,
    answer: (analysis, query) => analysis.slice(query),
  }),
  event: question({
    path: "events/{event}",
    summary: "One event, with its payloads and records.",
    gives: EventDetail,
    answer: (analysis, { event }) => analysis.event(event),
  }),
  cases: question({
    path: "cases",
    summary: "Test cases for `headwater test`: the prompt behind each finding, or one step, and what must not happen.",
    query: CaseQuery,
    gives: Cases,
    answer: casesOf,
  }),
  brief: question({
    path: "brief",
    summary: "A failed run as numbered steps, for a language model of your own to judge.",
    query: BlameQuery,
    gives: Brief,
    answer(analysis, query) {
      const { requests, surface } = forReview(analysis, { blame: query, room: BRIEF_CHARACTERS });
      if (!surface) throw new InputError("The run shows no failure to judge.");
      return { text: requests.map(({ text }) => text).join("\n\n") };
    },
  }),
};

/** These have no route: the server asks them with something that it adds, such as the time or another run. */
const PARTS = {
  eventPage: { answer: pageOfEvents },
  sources: {
    answer: ({ linked }: Analysis, { event }: { event: string }) => sourcesOf(linked, findEvent(linked, event)),
  },
  reviewRequests: { answer: forReview },
  replay: { answer: replayOf },
  experiments: { answer: (analysis: Analysis) => analysis.experiments() },
  summary: { answer: (analysis: Analysis) => analysis.summary() },
  outline: { answer: (analysis: Analysis) => analysis.outline() },
  diff: { answer: (analysis: Analysis, other: Outline) => analysis.diff(other) },
  state: {
    answer: ({ linked, described }: Analysis, { nowMs }: { nowMs: number }) =>
      runState(linked, described.status, nowMs),
  },
  draftAnnotation: {
    answer: (analysis: Analysis, { given, atNanos }: { given: NewAnnotation; atNanos: string }) =>
      annotate(analysis.linked, analysis.lazyReport(), given, atNanos),
  },
  draftScore: {
    answer: ({ linked }: Analysis, { given, atNanos }: { given: NewScore; atNanos: string }) =>
      draftScore(linked, given, atNanos),
  },
};

const ALL = { ...QUESTIONS, ...WINDOWS, ...PARTS };
type Name = keyof typeof ALL;
type Takes<N extends Name> = (typeof ALL)[N]["answer"] extends (analysis: Analysis, input: infer I) => unknown
  ? I
  : never;

/** A question about one run, as plain data, so that it can cross to another process. */
export type Question = {
  [N in Name]: unknown extends Takes<N> ? { ask: N; query?: unknown } : { ask: N; query: Takes<N> };
}[Name];

export type Answer<Q extends Question> = ReturnType<(typeof ALL)[Q["ask"]]["answer"]>;

export function answer<Q extends Question>(analysis: Analysis, { ask, query }: Q): Answer<Q> {
  return ALL[ask].answer(analysis, query as never) as Answer<Q>;
}
