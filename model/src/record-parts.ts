// A record is stored as two JSON texts: its structure, and its content, which is all that people and models said.
import { ATTR } from "./attributes.ts";
import { isContentKey } from "./content-keys.ts";
import { type Json, type JsonObject, setKey } from "./json.ts";
import { bareLog, type TraceRecord } from "./record.ts";

type Structure = Omit<TraceRecord, "traceId" | "spanId" | "body">;

interface Content {
  attributes: JsonObject;
  body?: Json;
  /** The attributes of each span event. */
  events: JsonObject[];
  statusMessage: string;
}

/** A text that has been erased is empty. */
export interface RecordTexts {
  structure: string;
  content: string;
}

export function splitRecord(record: TraceRecord): RecordTexts {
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

/**
 * It goes by the texts alone, since the list of content keys may have changed since they were stored.
 * A record that has lost a text comes back marked with `ATTR.erased`.
 */
export function joinRecord(traceId: string, spanId: string, texts: RecordTexts): TraceRecord {
  if (texts.structure === "") return { ...bareLog(traceId), spanId, attributes: { [ATTR.erased]: "everything" } };
  const record: TraceRecord = { traceId, spanId, ...(JSON.parse(texts.structure) as Structure) };
  if (texts.content === "") {
    for (const [key, value] of Object.entries(record.attributes)) if (value === null) delete record.attributes[key];
    record.attributes[ATTR.erased] = "content";
    return record;
  }
  const content: Content = JSON.parse(texts.content);
  for (const key of Object.keys(content.attributes)) setKey(record.attributes, key, content.attributes[key]);
  for (const [index, event] of record.events.entries()) event.attributes = content.events[index];
  record.status.message = content.statusMessage;
  if (content.body !== undefined) record.body = content.body;
  return record;
}
