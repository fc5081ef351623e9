// A record is stored as two JSON texts: its structure, and its content, which is all that people and models said.
import { isContentKey, type Json, type JsonObject, setKey, type TraceRecord } from "@headwater/model";

type Structure = Omit<TraceRecord, "traceId" | "spanId" | "body">;

interface Content {
  attributes: JsonObject;
  body?: Json;
  /** The attributes of each span event. */
  events: JsonObject[];
  statusMessage: string;
}

export function splitRecord(record: TraceRecord): { structure: string; content: string } {
  const { traceId: _traceId, spanId: _spanId, body, ...rest } = record;
  const content: Content = {
    attributes: {},
    body,
    events: record.events.map((event) => event.attributes),
    statusMessage: record.status.message,
  };
  const structure: Structure = {
    ...rest,
    attributes: { ...record.attributes },
    events: record.events.map((event) => ({ ...event, attributes: {} })),
    status: { ...record.status, message: "" },
  };
  for (const key of Object.keys(record.attributes).filter(isContentKey)) {
    setKey(content.attributes, key, record.attributes[key]);
    // The key stays behind, to hold its place in the order.
    setKey(structure.attributes, key, null);
  }
  return { structure: JSON.stringify(structure), content: JSON.stringify(content) };
}

function joinRecord(traceId: string, spanId: string, structure: Structure, content: Content): TraceRecord {
  const record: TraceRecord = { traceId, spanId, ...structure };
  for (const key of Object.keys(content.attributes)) setKey(record.attributes, key, content.attributes[key]);
  for (const [index, event] of record.events.entries()) event.attributes = content.events[index];
  record.status.message = content.statusMessage;
  if (content.body !== undefined) record.body = content.body;
  return record;
}

/** Records as the engine gave them: cheap to hand to another thread, which can then pay for parsing them. */
export type RawRecords = Uint8Array[];

/** One line a record, with tabs between these. JSON text holds neither a tab nor a line break. */
export const RAW_COLUMNS = "trace_id, span_id, structure, content";

export function* parseRecords(raw: RawRecords): Generator<TraceRecord> {
  for (const piece of raw) {
    const bytes = Buffer.from(piece.buffer, piece.byteOffset, piece.byteLength);
    for (let from = 0, to = bytes.indexOf(10); to >= 0; from = to + 1, to = bytes.indexOf(10, from)) {
      const [traceId, spanId, structure, content] = bytes.toString("utf8", from, to).split("\t");
      yield joinRecord(traceId, spanId, JSON.parse(structure), JSON.parse(content));
    }
  }
}
