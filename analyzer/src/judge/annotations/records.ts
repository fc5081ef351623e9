// An annotation travels as a log record. It is set apart before a run is built, so it can never become an event.
import { ANNOTATION, Annotation, bareLog, detailAttribute, type TraceRecord } from "@headwater/model";
import { compare } from "../../common/collections.ts";

const FIELDS = ["by", "event", "cause", "class", "score", "verdict", "finding", "check"] as const;

/** A policy's name for a check is structure, so a word on its finding outlasts the content. Other names are not. */
const POLICY_CHECK = detailAttribute("annotation", "policyCheck");

/** It names no run, so it stays with its trace wherever a late run key takes that. */
export function toRecord(annotation: Annotation, traceId: string, isOfPolicy = false): TraceRecord {
  const keyOf = (field: string): string => (field === "check" && isOfPolicy ? POLICY_CHECK : `${ANNOTATION}.${field}`);
  const attributes = FIELDS.flatMap((field) =>
    annotation[field] === undefined ? [] : [[keyOf(field), annotation[field]]],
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
  const fields = Object.fromEntries(FIELDS.map((field) => [field, attributes[`${ANNOTATION}.${field}`]]));
  const check = attributes[POLICY_CHECK] ?? fields.check;
  return Annotation.safeParse({ ...fields, check, at: start, note: body || undefined }).data;
}

/** Each once, oldest first. Where times tie, content decides, so that arrival never does. */
export function readAnnotations(records: TraceRecord[]): Annotation[] {
  const distinct = new Map(records.flatMap((record) => fromRecord(record) ?? []).map((a) => [JSON.stringify(a), a]));
  return [...distinct]
    .sort(([aText, a], [bText, b]) => compare(BigInt(a.at), BigInt(b.at)) || compare(aText, bText))
    .map(([, annotation]) => annotation);
}
