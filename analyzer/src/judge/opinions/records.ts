// An opinion travels as a log record, as an annotation does, so that the analyzer itself asks no model.
import {
  bareLog,
  Claims,
  detailAttribute,
  isOpinion,
  OPINION,
  type Opinion,
  Reviewed,
  type TraceRecord,
  unwrapJson,
} from "@headwater/model";
import { compare } from "../../common/collections.ts";

const FIELDS = Object.keys(Reviewed.omit({ at: true }).shape) as (keyof Reviewed)[];

export function opinionRecord(opinion: Opinion, traceId: string): TraceRecord {
  const attributes = FIELDS.flatMap((field) =>
    opinion[field] === undefined ? [] : [[detailAttribute("opinion", field), opinion[field]]],
  );
  const body = JSON.stringify(opinion.claims);
  return { ...bareLog(traceId, opinion.at), name: OPINION, attributes: Object.fromEntries(attributes), body };
}

function fromRecord({ attributes, start, body }: TraceRecord): Opinion | undefined {
  const fields = Object.fromEntries(FIELDS.map((field) => [field, attributes[detailAttribute("opinion", field)]]));
  // An unusual name is content, and may have been erased.
  const reviewed = Reviewed.safeParse({ ...fields, model: fields.model ?? "a model", at: start }).data;
  return reviewed && { ...reviewed, claims: Claims.safeParse(unwrapJson(body ?? null)).data };
}

/** Where times tie, content decides, so that arrival never does. */
export function latestOpinion(notes: TraceRecord[]): Opinion | undefined {
  return notes
    .flatMap((note) => (isOpinion(note) && fromRecord(note)) || [])
    .sort((a, b) => compare(BigInt(a.at), BigInt(b.at)) || compare(JSON.stringify(a), JSON.stringify(b)))
    .at(-1);
}
