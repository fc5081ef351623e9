// An annotation travels as a log record. It is set apart before a run is built, so it can never become an event.
import { ANNOTATION, Annotation, bareLog, type TraceRecord } from "@headwater/model";
import { compare } from "../../common/collections.ts";

const FIELDS = ["by", "caller", "event", "cause", "class", "score", "verdict", "finding", "check"] as const;

/** It names no run, so it stays with its trace wherever a late run key takes that. */
export function toRecord(annotation: Annotation, traceId: string): TraceRecord {
  const attributes = FIELDS.flatMap((field) =>
    annotation[field] === undefined ? [] : [[`${ANNOTATION}.${field}`, annotation[field]]],
  );
  return {
    ...bareLog(traceId, annotation.at),
    name: ANNOTATION,
    attributes: Object.fromEntries(attributes),
    body: annotation.note,
  };
}

/** Undefined if the record is not a valid annotation. */
function fromRecord({ attributes, start, body }: TraceRecord): Annotation | undefined {
  const fields = FIELDS.map((field) => [field, attributes[`${ANNOTATION}.${field}`]]);
  return Annotation.safeParse({ ...Object.fromEntries(fields), at: start, note: body || undefined }).data;
}

/** Each once, oldest first. Where times tie, content decides, so that arrival never does. */
export function readAnnotations(records: TraceRecord[]): Annotation[] {
  const distinct = new Map(records.flatMap((record) => fromRecord(record) ?? []).map((a) => [JSON.stringify(a), a]));
  return [...distinct]
    .sort(([aText, a], [bText, b]) => compare(BigInt(a.at), BigInt(b.at)) || compare(aText, bText))
    .map(([, annotation]) => annotation);
}
