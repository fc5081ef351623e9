import { createHmac } from "node:crypto";
import { marksOf } from "@headwater/analyzer";
import { createRedactor, type RedactionOptions } from "@headwater/collector";
import { CALLER_ATTRIBUTE, ERASED_BY, markIfClaimed, type TraceRecord, withoutCaller } from "@headwater/model";
import type { Store, StoredRecord } from "@headwater/store";
import { searchedByToken } from "./searched-by-token.ts";

/** The one way into a project's store, whether records come by OTLP, from a file or from a topic. */
export interface Intake {
  store: Store;
  prepare(arrived: TraceRecord[]): StoredRecord[];
  /** For what this server writes in a caller's name: annotations, scores, and the notices of an erasure. */
  prepareOwn(records: TraceRecord[]): StoredRecord[];
  /** What redaction may have stored in place of a value. */
  tokensOf(value: string): string[];
  /** What a text is stored as. */
  redact(text: string): string;
}

export function intakeOf(store: Store, redaction?: RedactionOptions): Intake {
  const redactor = createRedactor(store.key("redaction"), redaction);
  // Marks outlast the erasure of content, so they are keyed.
  const marksKey = store.key("call-marks");
  const digest = (text: string): string => createHmac("sha256", marksKey).update(text).digest("hex");
  return {
    store: searchedByToken(store, redactor),
    prepare: (arrived) =>
      arrived.map((record) =>
        store.prepare(record, withoutCaller(markIfClaimed(redactor.record(record))), marksOf(record, digest)),
      ),
    prepareOwn: (records) =>
      records.map((record) => store.prepare(record, withCallerOf(record, redactor.record(record)))),
    tokensOf: (value) => [redactor.text(value), ...redactor.tokensOf(value)],
    redact: redactor.text,
  };
}

/** A subject can look like a secret or a card number, and as a token it would name nobody. */
function withCallerOf({ attributes }: TraceRecord, redacted: TraceRecord): TraceRecord {
  const named = [CALLER_ATTRIBUTE, ERASED_BY].filter((key) => key in attributes).map((key) => [key, attributes[key]]);
  return { ...redacted, attributes: { ...redacted.attributes, ...Object.fromEntries(named) } };
}
