import { ATTR, joinRecord, splitRecord } from "@headwater/model";

const joined = (record, texts) => joinRecord(record.traceId, record.spanId, { ...splitRecord(record), ...texts });

/** What is left of a record after each kind of loss. */
export const LOSSES = {
  nothing: (record) => record,
  content: (record) => joined(record, { content: "" }),
  everything: (record) => joined(record, { content: "", structure: "" }),
};

/** A record as an SDK sends it with capture off. */
export function uncaptured(record) {
  const { [ATTR.erased]: _, ...attributes } = LOSSES.content(record).attributes;
  return { ...LOSSES.content(record), attributes: { ...attributes, [ATTR.capture]: "none" } };
}
