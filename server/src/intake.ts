import { createHmac } from "node:crypto";
import { marksOf } from "@headwater/analyzer";
import { createRedactor, type RedactionOptions } from "@headwater/collector";
import { markIfClaimed, type TraceRecord } from "@headwater/model";
import type { Store, StoredRecord } from "@headwater/store";
import { searchedByToken } from "./searched-by-token.ts";

/** The one way into a project's store, whether records come by OTLP, from a file or from a topic. */
export interface Intake {
  store: Store;
  prepare(arrived: TraceRecord[]): StoredRecord[];
  /** For the notices of an erasure that this server carries out. */
  prepareOwn(notices: TraceRecord[]): StoredRecord[];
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
      arrived.map((record) => store.prepare(record, markIfClaimed(redactor.record(record)), marksOf(record, digest))),
    prepareOwn: (notices) => notices.map((record) => store.prepare(record, redactor.record(record))),
    tokensOf: (value) => [redactor.text(value), ...redactor.tokensOf(value)],
    redact: redactor.text,
  };
}
