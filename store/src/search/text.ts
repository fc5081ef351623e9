// Finding text in steps. An index of all text would be larger than the text. So there is one only of what is left without
// Latin letters and spaces: the part of an id or an amount that tells it from others.
import { searchForm } from "@headwater/model";
import { END_OF_TEXT } from "../runs/step-rows.ts";

const NGRAM_LENGTH = 5;
const INDEXED = "translate(text, 'abcdefghijklmnopqrstuvwxyz ', '')";

const indexedPart = (typed: string): string => searchForm(typed).replace(/[a-z ]/g, "");

export const areIndexed = (texts: string[]): boolean =>
  texts.length > 0 && texts.every((text) => [...indexedPart(text)].length >= NGRAM_LENGTH);

const anyOf = (texts: string[], holds: (at: number) => string): string =>
  `(${texts.map((_, at) => holds(at)).join(" OR ")})`;

/** Whether a row of `runs` holds any of the texts. Like the next, it needs their `textParams`. */
export const runHoldsText = (texts: string[]): string => anyOf(texts, (at) => `position(text, {text${at}:String}) > 0`);

export function stepHoldsText(texts: string[]): string {
  const holds = anyOf(texts, (at) => `position(text, {text${at}:String}) BETWEEN 1 AND ${END_OF_TEXT}`);
  const mayHold = anyOf(texts, (at) => `${INDEXED} LIKE {indexedText${at}:String}`);
  return areIndexed(texts) ? `${holds} AND ${mayHold}` : holds;
}

export function textParams(texts: string[]): Record<string, string> {
  return Object.fromEntries(
    texts.flatMap((text, at) => [
      [`text${at}`, searchForm(text)],
      [`indexedText${at}`, `%${indexedPart(text).replace(/[\\%_]/g, "\\$&")}%`],
    ]),
  );
}
