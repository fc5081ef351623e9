// A result as rows: of a JSON list, of a map of records, or of lines of text.

import { isObject, type Json, unwrapJson } from "@headwater/model";
import { plainWords } from "../../link/turns/phrase-list.ts";
import { canonicalNumber } from "../../link/values/quantities.ts";
import { valuesInText } from "../../link/values/values-in-text.ts";
import { UNSPACED_LETTER } from "../../link/values/words.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf, perResult, textWords } from "../../read/payloads.ts";

export interface Cell {
  column: string;
  text: string;
  /** In one spelling. */
  value: string;
}

export type Row = Cell[];

/** In prose, each clause that gives a figure is a row. */
const END_OF_ROW = /\n|; |(?<=[\d%)a-z]{2})\. (?=\p{Lu})|。|,? (?:and|while|but|versus) (?=\p{Sc}?\d)|<\/(?:li|tr|p)>/u;
/** In "Turnout was 31% here and 57% there", the words before the first figure belong to both. */
const SHARED_LEAD = /(?<=^|\. )[\p{L} ]{1,80} (?=\p{Sc}?\d[^.\n]{1,60} and \p{Sc}?\d)/gu;
const MAX_ROWS = 200;
const MAX_DEPTH = 4;

export const tablesOf = perResult(({ output }: Event): Row[][] => tablesIn(output ?? null, 0));

function tablesIn(raw: Json, depth: number): Row[][] {
  const value = unwrapJson(raw);
  if (typeof value === "string") {
    const lines =
      value.length > 20_000
        ? []
        : value
            .replace(SHARED_LEAD, "")
            .split(END_OF_ROW)
            .filter((line) => /[\p{L}\d]/u.test(line));
    return lines.length > 1 && lines.length <= MAX_ROWS ? [lines.map(rowOfLine)] : [];
  }
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return [];
  const entries = Object.entries(value).slice(0, MAX_ROWS);
  const isList = Array.isArray(value);
  const areRecords = entries.every(([, item]) => typeof item === "object" && item !== null);
  const areLabels =
    !isList && entries.every(([key, item]) => /^\P{Ll}/u.test(key) && typeof item === typeof entries[0][1]);
  if (entries.length < 2 || !(areRecords || areLabels)) return entries.flatMap(([, item]) => tablesIn(item, depth + 1));
  const rows = entries.map(([key, item]) => [
    ...(isList ? [] : [cell("key", key)]),
    ...leavesOf(item).map(({ path, key, value }) => cell(path, value === true ? key : `${value}`)),
  ]);
  return [rows, ...(isList ? [] : entries.flatMap(([, item]) => (isObject(item) ? [] : tablesIn(item, depth + 1))))];
}

function rowOfLine(line: string): Row {
  const parts = line
    .split(/[|\t]| {2}| [-–—] /)
    .map((part) => part.trim())
    .filter(Boolean);
  const shapes = valuesInText(line).filter(({ type }) => type !== "name");
  const places = new Map<string, number>();
  // Without columns, a value's column is its form and its place among those of that form.
  const byForm = shapes.map(({ type, text }) => {
    const form = type === "identifier" ? formOf(text) : type;
    places.set(form, (places.get(form) ?? 0) + 1);
    return cell(`${form} ${places.get(form)}`, text);
  });
  return [...parts.map((part, at) => cell(`${at}/${parts.length}`, part)), ...byForm];
}

/** `ORD-1234` and `ord-5678` are of one form, as are any two addresses. */
export function formOf(identifier: string): string {
  return identifier.includes("@") ? "@" : identifier.replace(/^#/, "").toLowerCase().replace(/\d+/g, "0");
}

function cell(column: string, text: string): Cell {
  return { column, text, value: spelling(text) };
}

export function spelling(text: string): string {
  return /^[#\p{Sc}]?[\d,.]+$/u.test(text) ? canonicalNumber(text) : plainWords(text.slice(0, 200));
}

const LONGEST_LABEL = 16;

/** The words by which a person might pick the row. Those of a long text pick nothing. */
export function labelsOf(row: Row): Set<string> {
  return new Set(row.flatMap(({ value }) => (value.split(" ").length > LONGEST_LABEL ? [] : pickingWords(value))));
}

/** In a script with no spaces, each pair of letters stands for a word. */
export function pickingWords(text: string): string[] {
  return textWords(text).flatMap((word) => {
    if (!UNSPACED_LETTER.test(word))
      return word.length > 2 ? word.replace(/(?<=...)s$/, "") : /\d\d/.test(word) ? word : [];
    return Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2));
  });
}
