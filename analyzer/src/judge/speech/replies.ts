// What the agent told the person.

import { isObject } from "@headwater/model";
import type { Run } from "../../link/run.ts";
import { type Sentence, sentencesOf } from "../../link/turns/phrase-list.ts";
import { type Event, isAction, isRequest } from "../../read/event.ts";

const MAX_LENGTH = 6000;
const CODE_BLOCK = "```";

/** The words of a step that speaks to the person, and asks for no call. Code in them is left out. */
export function replyIn({ kind, name, delegation, status, reply, input, output }: Event): string | undefined {
  if (delegation || status !== "ok") return undefined;
  const isSpeech = kind === "output" || (kind === "model" && !reply?.calls.length);
  const said = isSpeech ? output : name === "final_answer" && (isObject(input) ? input.answer : input);
  if (typeof said !== "string" || said === "" || said[0] === "{") return undefined;
  const text = said.slice(0, MAX_LENGTH);
  return text.includes(CODE_BLOCK)
    ? text
        .split(CODE_BLOCK)
        .filter((_, at) => at % 2 === 0)
        .join("\n")
    : text;
}

/** Nothing more was said or done before the person spoke again. In a live run that may yet change. */
export function isLastWord({ steps }: Run, { step = 0 }: Event): boolean {
  const next = steps.slice(step, step + 8).find((event) => isRequest(event) || isAction(event) || replyIn(event));
  return !next || isRequest(next);
}

export interface Clause extends Sentence {
  sentence: string;
}

/** The parts of a text that each state one thing, in plain words. `written` is the whole sentence. */
export function clausesOf(text: string): Clause[] {
  return sentencesOf(text).flatMap((sentence) =>
    sentence.text
      .split(/[,:—、]| but /)
      .map((clause) => ({ ...sentence, text: clause.trim(), sentence: sentence.text })),
  );
}

export const isEnglish = (text: string): boolean =>
  /\b(?:the|and|is|are|were|was|have|for|to|my|please|of|it|you)\b/i.test(text);
