// Conditions that let the indexes of `steps` pass over rows. Each is true of every row that its filter keeps.
import { searchForm } from "@headwater/model";

/** Rows that may have one of these as a resource or a value. */
export const mayName = (names: string): string => `hasAny(arrayConcat(reads, writes, used), ${names})`;

const NGRAM_BYTES = 5;

/**
 * An index of all text would be larger than the text. So this one is of what is left without Latin letters and spaces:
 * the part of an id or an amount that tells it from others.
 */
const indexedPart = (typed: string): string => searchForm(typed).replace(/[a-z ]/g, "");

/** It needs the param `textHint`. */
export function mayHoldText(typed = ""): string {
  if (Buffer.byteLength(indexedPart(typed)) < NGRAM_BYTES) return "1";
  return "translate(text, 'abcdefghijklmnopqrstuvwxyz ', '') LIKE {textHint:String}";
}

export const textHint = (typed: string): string => `%${indexedPart(typed).replace(/[\\%_]/g, "\\$&")}%`;
