import type { RecordParts } from "@headwater/audit";
import { joinRecord, type TraceRecord } from "@headwater/model";

/** Records as the engine gave them: cheap to hand to another thread, which can then pay for parsing them. */
export type RawRecords = Uint8Array[];

/** One line a record, with tabs between these. JSON text holds neither a tab nor a line break. */
export const RAW_COLUMNS = "trace_id, span_id, structure, content";

export function* parseRecords(raw: RawRecords): Generator<TraceRecord> {
  for (const [traceId, spanId, structure, content] of linesOf(raw))
    yield joinRecord(traceId, spanId, { structure, content });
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
