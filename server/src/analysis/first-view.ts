// A large run takes seconds to analyse, so the answers that its page opens on are stored with its summary.
import { type Analysis, answer, type Question } from "@headwater/analyzer";
import { canonicalJson, type Json } from "@headwater/model";
import type { StoredRun } from "@headwater/store";
import { isLarge } from "./tasks.ts";

const FIRST_VIEW: Question[] = [
  { ask: "opening", query: {} },
  { ask: "graphWindow", query: {} },
];

const textOf = (question: Question): string => canonicalJson(question as Json);

/** What the answer is stored under, if it is one that is stored. A new record changes the key. */
export function firstViewKey(run: StoredRun, question: Question): string | undefined {
  if (!isLarge(run) || !FIRST_VIEW.some(({ ask }) => ask === question.ask)) return undefined;
  return FIRST_VIEW.map(textOf).includes(textOf(question)) ? `${run.revision} ${textOf(question)}` : undefined;
}

export function firstView(run: StoredRun, analysis: Analysis): Record<string, string> {
  return Object.fromEntries(
    FIRST_VIEW.flatMap((question) => {
      const key = firstViewKey(run, question);
      return key ? [[key, JSON.stringify(answer(analysis, question))]] : [];
    }),
  );
}
