import type { RecordParts } from "@headwater/audit";
import { append, joinRecord, type TraceRecord } from "@headwater/model";

/** Records as the engine gave them: cheap to hand to another process, which can then pay for parsing them. */
export type RawRecords = Uint8Array[];

/** A row has its content in one of two columns, as `LargeTraces` chooses. Nothing that reads it needs to know which. */
export const CONTENT = "concat(content, bulk)";
/** It unpacks no text. */
export const CONTENT_BYTES = "(length(content) + length(bulk))";

/** One line a record, with tabs between these. JSON text holds neither a tab nor a line break. */
export const RAW_COLUMNS = `trace_id, span_id, structure, ${CONTENT}`;
const TRACE_ID_LENGTH = 32;

export function* parseRecords(raw: RawRecords): Generator<TraceRecord> {
  for (const [traceId, spanId, structure, content] of linesOf(raw))
    yield joinRecord(traceId, spanId, { structure, content });
}

/** It parses and copies nothing. */
export function recordsByTrace(raw: RawRecords): Map<string, RawRecords> {
  const traces = new Map<string, RawRecords>();
  for (const piece of raw) {
    const bytes = Buffer.from(piece.buffer, piece.byteOffset, piece.byteLength);
    const traceAt = (at: number): string => bytes.toString("latin1", at, at + TRACE_ID_LENGTH);
    for (let from = 0, to = 0; from < bytes.length; from = to) {
      const traceId = traceAt(from);
      while (traceAt(to) === traceId && to < bytes.length) to = bytes.indexOf(10, to) + 1 || bytes.length;
      append(traces, traceId, bytes.subarray(from, to));
    }
  }
  return traces;
}

/** What it takes to find a record in its seal, and to work out its hash. */
export const PART_COLUMNS = `${RAW_COLUMNS}, digest, erased, witness`;

export function* parseRecordParts(
  raw: RawRecords,
): Generator<RecordParts & { traceId: string; spanId: string; digest: string }> {
  for (const [traceId, spanId, structure, content, digest, erased, witness] of linesOf(raw))
    yield { traceId, spanId, digest, erased: Number(erased), witness, structure, content };
}

function* linesOf(raw: RawRecords): Generator<string[]> {
  for (const piece of raw) {
    const bytes = Buffer.from(piece.buffer, piece.byteOffset, piece.byteLength);
    for (let from = 0, to = bytes.indexOf(10); to >= 0; from = to + 1, to = bytes.indexOf(10, from))
      yield bytes.toString("utf8", from, to).split("\t");
  }
}
