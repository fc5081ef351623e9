// Finding text in steps. An index of all text would be larger than the text. So there is one only of what is left without
// Latin letters and spaces: the part of an id or an amount that tells it from others.
import { searchForm } from "@headwater/model";
import { END_OF_TEXT } from "../step-rows.ts";

const NGRAM_LENGTH = 5;
const HOLDS_TEXT = `position(text, {text:String}) BETWEEN 1 AND ${END_OF_TEXT}`;
/** True of every row that holds the text. */
const MAY_HOLD_TEXT = "translate(text, 'abcdefghijklmnopqrstuvwxyz ', '') LIKE {indexedText:String}";

const indexedPart = (typed: string): string => searchForm(typed).replace(/[a-z ]/g, "");

export const isIndexed = (typed: string): boolean => [...indexedPart(typed)].length >= NGRAM_LENGTH;

/** A condition on a row of `steps`. It needs the params `text` and `indexedText`. */
export const holdsText = (typed = ""): string => (isIndexed(typed) ? `${HOLDS_TEXT} AND ${MAY_HOLD_TEXT}` : HOLDS_TEXT);

export const indexedText = (typed: string): string => `%${indexedPart(typed).replace(/[\\%_]/g, "\\$&")}%`;
