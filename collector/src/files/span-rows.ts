// Most files of spans are a list of rows, each of them a span. A format says only how to know a row, and how to read it.
import { ATTR, isObject, type Json, type JsonObject, type Limits, type TraceRecord } from "@headwater/model";
import { joinPath, object } from "../fields.ts";
import { type Item, itemsOf } from "./documents.ts";
import type { Document, Format } from "./format.ts";
import { frameRows } from "./frames.ts";
import { readTime, SpanList } from "./span-files.ts";

interface SpanRows<Span extends Item> extends Pick<Format, "name" | "description"> {
  /** The keys under which an API's reply may hold the rows. */
  under?: string[];
  isRow(row: JsonObject): boolean;
  /** For rows that are not one span each. */
  spansOf?(rows: Item[]): Span[];
  read(span: JsonObject, limits: Limits, item: Span): TraceRecord;
}

export function spanRows<Span extends Item = Item>(format: SpanRows<Span>): Format {
  const { name, description, under = [], isRow, spansOf = (rows) => rows as Span[], read } = format;
  return {
    name,
    description,
    whole: false,
    matches: (documents) => rowsOf(documents, under, isRow).some(({ value }) => isObject(value) && isRow(value)),
    read(documents, context) {
      const spans = new SpanList(context);
      for (const item of spansOf(rowsOf(documents, under, isRow)))
        spans.add(item, () => read(object(item.value) as JsonObject, context.limits, item));
      return spans.runs();
    },
  };
}

/** The values of a file, with each list of them opened, whether it is bare, under one of the keys, or a dataframe. */
export function rowsOf(documents: Document[], under: string[], isRow?: (row: JsonObject) => boolean): Item[] {
  return itemsOf(documents).flatMap((item) => {
    const { value } = item;
    if (Array.isArray(value)) return membersOf(item, "", value);
    // Other objects have the shape of a dataframe too, so its rows must tell.
    const rows = isRow && isObject(value) ? frameRows(value) : [];
    if (isRow && rows.some(isRow)) return membersOf(item, "", rows);
    const keys = isObject(value) ? under.filter((key) => Array.isArray(value[key])) : [];
    return keys.length > 0 ? keys.flatMap((key) => membersOf(item, key, (value as JsonObject)[key])) : item;
  });
}

/** The members of a list that stands at `path` in an item. What is no list has none. */
export function membersOf(item: Item, path: string, list: Json | undefined): Item[] {
  return (Array.isArray(list) ? list : []).map((value, index) => ({
    value,
    line: item.line,
    path: joinPath(item.path, `${path}[${index}]`),
  }));
}

/** The fields of a span that few formats have. */
export function bareSpan(): Pick<
  TraceRecord,
  "signal" | "kind" | "events" | "links" | "dropped" | "resource" | "scope"
> {
  return { signal: "span", kind: 0, events: [], links: [], dropped: 0, resource: {}, scope: { name: "", version: "" } };
}

export function withoutNulls(fields: Record<string, Json | undefined>): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null)) as JsonObject;
}

/** The times of a row, which may have been written before its work ended. `open` are the attributes that say so. */
export function timesOf(
  row: JsonObject,
  [startKey, endKey]: [string, string],
  isRoot: boolean,
): { start: string; end: string; open: JsonObject } {
  const start = `${readTime(row[startKey], startKey)}`;
  if (row[endKey] != null) return { start, end: `${readTime(row[endKey], endKey)}`, open: {} };
  const unended: JsonObject = isRoot ? { [ATTR.kind]: "run", [ATTR.status]: "running" } : { [ATTR.status]: "unknown" };
  return { start, end: start, open: { ...unended, [ATTR.inventedTime]: "duration" } };
}
