// A large run takes seconds to analyse, so the answers that its page opens on are stored with its summary.
import { type Analysis, answer, type Question } from "@headwater/analyzer";
import { canonicalJson, type Json } from "@headwater/model";
import type { StoredRun } from "@headwater/store";
import { isLarge } from "./tasks.ts";

/** They cost a pass over the run, so one that grows gets them after this much quiet, while its analysis is still kept. */
export const VIEW_AFTER_MS = 2 * 60_000;

const FIRST_VIEW: Question[] = [
  { ask: "opening", query: {} },
  { ask: "graphWindow", query: {} },
];

/** Answers as JSON, by `viewKey`. */
export type FirstView = Record<string, string>;

/** A new record changes it. */
export const viewKey = (run: StoredRun, question: Question): string =>
  `${run.revision} ${canonicalJson(question as Json)}`;

export const isInFirstView = (run: StoredRun, question: Question): boolean =>
  isLarge(run) && FIRST_VIEW.some((one) => one.ask === question.ask && viewKey(run, one) === viewKey(run, question));

export const firstView = (run: StoredRun, analysis: Analysis): FirstView =>
  Object.fromEntries(FIRST_VIEW.map((one) => [viewKey(run, one), JSON.stringify(answer(analysis, one))]));
