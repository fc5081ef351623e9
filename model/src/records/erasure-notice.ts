// An erasure leaves a log record in each trace that it touched.
import { z } from "zod";
import { ATTR } from "./attributes.ts";
import { bareLog, type TraceRecord } from "./record.ts";

/** The record's event name, and the prefix of its attributes. */
const ERASURE = "headwater.erasure";
export const ERASED_BY = `${ERASURE}.by`;

const ErasureNotice = z.object({
  what: z.enum(["content", "everything", "subject"]),
  by: z.string(),
  reason: z.string(),
});
export type ErasureNotice = z.infer<typeof ErasureNotice>;

export function isErasureNotice(record: TraceRecord): boolean {
  return record.signal === "log" && record.name === ERASURE;
}

/** Any sender can write a notice or a mark of erasure, so one that arrives is told apart from the store's own. */
export function markIfClaimed(record: TraceRecord): TraceRecord {
  if (!isErasureNotice(record) && record.attributes[ATTR.erased] === undefined) return record;
  return { ...record, attributes: { ...record.attributes, [ATTR.erasureClaimed]: true } };
}

export function isClaimed(record: TraceRecord): boolean {
  return record.attributes[ATTR.erasureClaimed] === true;
}

/** All of it is structure, so that it outlasts the erasure of content. */
export function noticeRecord(notice: ErasureNotice, traceId: string, at: string): TraceRecord {
  const attributes = Object.entries(notice).map(([field, value]) => [`${ERASURE}.${field}`, value]);
  return { ...bareLog(traceId, at), name: ERASURE, attributes: Object.fromEntries(attributes) };
}

export function readNotice({ attributes }: TraceRecord): ErasureNotice | undefined {
  const fields = Object.keys(ErasureNotice.shape).map((field) => [field, attributes[`${ERASURE}.${field}`]]);
  return ErasureNotice.safeParse(Object.fromEntries(fields)).data;
}
