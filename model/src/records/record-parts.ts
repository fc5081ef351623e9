// A record is stored as two JSON texts: what is known to be its structure, and its content, which is all the rest.

import { isObject, type Json, type JsonObject, setKey, unwrapJson } from "../plumbing/json.ts";
import { ATTR, GEN_AI } from "./attributes.ts";
import { isClaimed, isErasureNotice } from "./erasure-notice.ts";
import { bareLog, type TraceRecord } from "./record.ts";
import {
  structureOfAttributes,
  structureOfError,
  structureOfEventName,
  structureOfName,
  structureOfScope,
} from "./structure.ts";
import { STRUCTURE } from "./structure-keys.ts";

/** A whole record in its own right, with a stand-in wherever a part that it must have is content. */
type Structure = Omit<TraceRecord, "traceId" | "spanId">;

/** Each map of attributes is laid over the structure's, and each other part replaces the structure's. */
interface Content {
  attributes: JsonObject;
  body?: Json;
  /** The attributes of each span event. */
  events: JsonObject[];
  statusMessage: string;
  name?: string;
  eventNames?: string[];
  /** The attributes of each link. */
  links?: JsonObject[];
  resource?: JsonObject;
  scope?: TraceRecord["scope"];
  severity?: TraceRecord["severity"];
}

/** A text that has been erased is empty. */
export interface RecordTexts {
  structure: string;
  content: string;
}

export function splitRecord(record: TraceRecord): RecordTexts {
  const { name, events, links, scope, severity } = record;
  const structure = structureOf(record);
  const inLinks = links.map((link, at) => beyond(structure.links[at].attributes, link.attributes));
  const content: Content = {
    attributes: beyond(structure.attributes, record.attributes),
    body: record.body,
    events: events.map((event, at) => beyond(structure.events[at].attributes, event.attributes)),
    statusMessage: record.status.message,
  };
  if (name !== structure.name) content.name = name;
  if (events.some((event, at) => event.name !== structure.events[at].name))
    content.eventNames = events.map((event) => event.name);
  if (inLinks.some(hasAny)) content.links = inLinks;
  content.resource = partsOfResource(record.resource).content;
  if (scope.name !== structure.scope.name || scope.version !== structure.scope.version) content.scope = scope;
  if (severity !== structure.severity) content.severity = severity;
  return { structure: JSON.stringify(structure), content: JSON.stringify(content) };
}

const LEVEL = /^(?:(?:trace|debug|info|warn|error|fatal)[234]?|information|notice|warning|severe|critical|)$/i;
/** Some emitters put a log record's event name in its body. */
const EVENT_NAME = /^(?:claude_code|codex|gen_ai)\.[a-z_.]{1,40}$/;

function structureOf(record: TraceRecord): Structure {
  const { signal, name, status, body, severity, scope } = record;
  const attributes = structuralAttributes(record);
  return {
    signal,
    parentSpanId: record.parentSpanId,
    name: signal === "span" ? structureOfName(name, attributes) : structureOfEventName(name),
    kind: record.kind,
    start: record.start,
    end: record.end,
    status: { code: status.code, message: structureOfError(status.message) },
    attributes,
    body: typeof body === "string" && EVENT_NAME.test(body) ? body : undefined,
    severity: severity && !LEVEL.test(severity.text) ? { number: severity.number, text: "" } : severity,
    events: record.events.map((event) => ({
      time: event.time,
      name: structureOfEventName(event.name),
      attributes: structureOfAttributes(event.attributes, []),
    })),
    links: record.links.map((link) => ({ ...link, attributes: structureOfAttributes(link.attributes, []) })),
    dropped: record.dropped,
    resource: partsOfResource(record.resource).structure,
    scope: structureOfScope(scope.name, scope.version),
  };
}

const ADK_RESPONSE = "gcp.vertex.agent.llm_response";

function structuralAttributes(record: TraceRecord): JsonObject {
  const { attributes, scope } = record;
  // The store's own account of an erasure outlasts the next one.
  if (isErasureNotice(record) && !isClaimed(record)) return attributes;
  const structure = structureOfAttributes(attributes);
  // In a transcript, a sub-agent may be named by what a model said of its task.
  if (scope.name === "headwater.transcript" && !STRUCTURE.patterns.codeName.test(`${structure[GEN_AI.agentName]}`))
    delete structure[GEN_AI.agentName];
  if (attributes[ADK_RESPONSE]) structure[ADK_RESPONSE] = structureOfAdkResponse(attributes[ADK_RESPONSE]);
  return structure;
}

/** Google ADK may tell of a model call's usage, and of its failure, only inside the response. */
function structureOfAdkResponse(sent: Json): string {
  const response = unwrapJson(sent);
  if (!isObject(response)) return "{}";
  const usage = Object(response.usage_metadata ?? response.usageMetadata);
  const counts = ["prompt", "candidates", "thoughts", "cached_content"]
    .map((what) => `${what}_token_count`)
    .filter((key) => typeof usage[key] === "number")
    .map((key) => [key, usage[key]]);
  const failed = response.error_message || response.error_code;
  return JSON.stringify({ usage_metadata: Object.fromEntries(counts), error_code: failed ? "OTHER" : undefined });
}

/** The records of one request share their resource. */
const resources = new WeakMap<JsonObject, { structure: JsonObject; content?: JsonObject }>();

function partsOfResource(resource: JsonObject): { structure: JsonObject; content?: JsonObject } {
  let parts = resources.get(resource);
  if (!parts) {
    const structure = structureOfAttributes(resource, [ATTR.runId]);
    const content = beyond(structure, resource);
    parts = { structure, content: hasAny(content) ? content : undefined };
    resources.set(resource, parts);
  }
  return parts;
}

const hasAny = (attributes: JsonObject): boolean => Object.keys(attributes).length > 0;

/** The attributes that `structure` does not hold as they are. */
function beyond(structure: JsonObject, attributes: JsonObject): JsonObject {
  const rest: JsonObject = {};
  for (const key in attributes) if (structure[key] !== attributes[key]) setKey(rest, key, attributes[key]);
  return rest;
}

/**
 * It goes by the texts alone, since what counts as structure may have changed since they were stored.
 * A record that has lost a text comes back marked with `ATTR.erased`.
 */
export function joinRecord(traceId: string, spanId: string, texts: RecordTexts): TraceRecord {
  if (texts.structure === "") return { ...bareLog(traceId), spanId, attributes: { [ATTR.erased]: "everything" } };
  const record: TraceRecord = { traceId, spanId, ...(JSON.parse(texts.structure) as Structure) };
  if (texts.content === "") {
    // Release 0.1.0 stored null in the place of each attribute of the content.
    for (const [key, value] of Object.entries(record.attributes)) if (value === null) delete record.attributes[key];
    record.attributes[ATTR.erased] = "content";
    return record;
  }
  const content: Content = JSON.parse(texts.content);
  layOver(record.attributes, content.attributes);
  layOver(record.resource, content.resource);
  for (const [at, link] of record.links.entries()) layOver(link.attributes, content.links?.[at]);
  for (const [at, event] of record.events.entries()) {
    layOver(event.attributes, content.events[at]);
    event.name = content.eventNames?.[at] ?? event.name;
  }
  record.name = content.name ?? record.name;
  record.scope = content.scope ?? record.scope;
  record.status.message = content.statusMessage;
  if (content.severity) record.severity = content.severity;
  if (content.body !== undefined) record.body = content.body;
  return record;
}

function layOver(attributes: JsonObject, more: JsonObject | undefined): void {
  for (const key in more) setKey(attributes, key, more[key]);
}
