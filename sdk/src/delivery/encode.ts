// OTLP/JSON, written as text. OpenTelemetry's serializer builds three objects for each attribute, which took more
// time than the rest of a step, and holds every span until its batch leaves.
import type { Attributes, HrTime, SpanContext } from "@opentelemetry/api";
import type { EndedSpan } from "./ended-span.ts";

export interface Encoded {
  /** What opens its resource and scope. */
  head: string;
  text: string;
}

const MAX_CACHED = 1000;
const MAX_CACHED_LENGTH = 500;
const SHORT = 100;
const heads = new WeakMap<Attributes, WeakMap<object, string>>();
/** By key. Most attributes say what they said on the span before. */
const latest = new Map<string, { opening: string; value?: unknown; text?: string }>();

export function encode(span: EndedSpan): Encoded {
  const { parentSpanContext: parent, status } = span;
  let text = `{${ids(span.spanContext(), parent?.isRemote)},"name":${quoted(span.name)},"kind":${(span.kind ?? -1) + 1}`;
  if (parent) text += `,"parentSpanId":${quoted(parent.spanId)}`;
  text += `,"startTimeUnixNano":"${nanos(span.startTime)}","endTimeUnixNano":"${nanos(span.endTime)}",${attributesOf(span)}`;
  text += `,"status":{"code":${status.code}${status.message ? `,"message":${quoted(status.message)}` : ""}}`;
  const links = span.links.map((link) => `{${ids(link.context, link.context.isRemote)},${attributesOf(link)}}`);
  const events = span.events.map(
    (event) => `{"name":${quoted(event.name)},"timeUnixNano":"${nanos(event.time)}",${attributesOf(event)}}`,
  );
  text += links.length + events.length === 0 ? ',"links":[],"events":[]' : `,"links":[${links}],"events":[${events}]`;
  if (span.droppedLinksCount) text += `,"droppedLinksCount":${span.droppedLinksCount}`;
  if (span.droppedEventsCount) text += `,"droppedEventsCount":${span.droppedEventsCount}`;
  return { head: headOf(span), text: `${text}}` };
}

function headOf({ resource: { attributes }, instrumentationScope: scope }: EndedSpan): string {
  const byScope = heads.get(attributes) ?? new WeakMap<object, string>();
  let head = byScope.get(scope);
  if (head) return head;
  const named = JSON.stringify({ name: scope.name, version: scope.version });
  head = `{"resource":{${attributesOf({ attributes })}},"scopeSpans":[{"scope":${named},"spans":[`;
  heads.set(attributes, byScope.set(scope, head));
  return head;
}

function ids({ traceId, spanId, traceFlags, traceState }: SpanContext, isRemote: boolean | undefined): string {
  const flags = (traceFlags & 0xff) | (isRemote ? 0x300 : 0x100);
  const state = traceState ? `,"traceState":${quoted(traceState.serialize())}` : "";
  return `"traceId":${quoted(traceId)},"spanId":${quoted(spanId)},"flags":${flags}${state}`;
}

function attributesOf(holder: { attributes?: Attributes; droppedAttributesCount?: number }): string {
  const { attributes, droppedAttributesCount: dropped } = holder;
  let list = "";
  for (const key in attributes) {
    const value = attributes[key];
    if (value !== undefined) list += list ? `,${keyValue(key, value)}` : keyValue(key, value);
  }
  return `"attributes":[${list}]${dropped ? `,"droppedAttributesCount":${dropped}` : ""}`;
}

function keyValue(key: string, value: unknown): string {
  let known = latest.get(key);
  if (known?.text && known.value === value) return known.text;
  if (!known) {
    known = { opening: `{"key":${quoted(key)},"value":` };
    if (latest.size < MAX_CACHED && key.length < SHORT) latest.set(key, known);
  }
  const text = `${known.opening}${anyValue(value)}}`;
  if (typeof value !== "object" && text.length < MAX_CACHED_LENGTH) {
    known.value = value;
    known.text = text;
  }
  return text;
}

function anyValue(value: unknown): string {
  if (typeof value === "string") return `{"stringValue":${quoted(value)}}`;
  if (typeof value === "boolean") return `{"boolValue":${value}}`;
  if (Number.isSafeInteger(value)) return `{"intValue":${value}}`;
  if (typeof value === "number") return `{"doubleValue":${Number.isFinite(value) ? value : `"${value}"`}}`;
  if (Array.isArray(value)) return `{"arrayValue":{"values":[${Array.from(value, anyValue).join()}]}}`;
  if (typeof value !== "object" || value === null) return "{}";
  // A provider of OpenTelemetry JS 3 also takes bytes and maps.
  if (value instanceof Uint8Array) return `{"bytesValue":"${Buffer.from(value).toString("base64")}"}`;
  const members = Object.entries(value).map(([key, member]) => `{"key":${quoted(key)},"value":${anyValue(member)}}`);
  return `{"kvlistValue":{"values":[${members}]}}`;
}

function quoted(text: string): string {
  const isPlain = typeof text === "string" && text.length < SHORT && !/[^ !#-[\]-~]/.test(text);
  return isPlain ? `"${text}"` : JSON.stringify(`${text}`);
}

function nanos([seconds, nanoseconds]: HrTime): string {
  return `${Math.trunc(seconds)}${`${Math.trunc(nanoseconds)}`.padStart(9, "0")}`;
}
