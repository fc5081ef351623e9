import { createHash } from "node:crypto";
import {
  ATTR,
  isDeeperThan,
  type Json,
  type JsonObject,
  type Limits,
  setKey,
  type TraceRecord,
  unwrapJson,
} from "@headwater/model";
import { FieldError } from "./fields.ts";

type Cut = { key: string; bytes: number; sha256: string };

/** Cuts the record's long values in place, and notes them on it. Its resource is shared, so that is cut apart. */
export function limitRecord(record: TraceRecord, { valueBytes }: Limits): TraceRecord {
  const cuts: Cut[] = [];
  record.name = cutValue("name", record.name, valueBytes, cuts);
  record.status.message = cutValue("status.message", record.status.message, valueBytes, cuts);
  if (record.body !== undefined) record.body = cutJson("body", record.body, valueBytes, cuts);
  if (record.severity) record.severity.text = cutValue("severity.text", record.severity.text, valueBytes, cuts);
  cutAttributes("", record.attributes, valueBytes, cuts);
  for (const group of ["events", "links"] as const) {
    for (const [index, { attributes }] of record[group].entries()) {
      cutAttributes(`${group}.${index}.`, attributes, valueBytes, cuts);
    }
  }
  note(cuts, record.attributes);
  return record;
}

export function limitResource(resource: JsonObject, { valueBytes }: Limits): JsonObject {
  const cuts: Cut[] = [];
  cutAttributes("", resource, valueBytes, cuts);
  note(cuts, resource);
  return resource;
}

export function tooDeep({ valueDepth }: Limits): FieldError {
  return new FieldError("", `is over the limit of ${valueDepth} levels of nesting in one value`);
}

/** Refuses a value that would be too deep for the recursive code that follows. */
export function checkDepth(value: unknown, limits: Limits): void {
  if (isDeeperThan(value, limits.valueDepth)) throw tooDeep(limits);
}

export function describeBytes(bytes: number): string {
  return bytes % 2 ** 20 === 0 ? `${bytes / 2 ** 20} MiB` : `${bytes.toLocaleString("en-US")} bytes`;
}

function cutAttributes(prefix: string, attributes: JsonObject, limit: number, cuts: Cut[]): void {
  for (const key in attributes) {
    const value = attributes[key];
    const kept = cutJson(prefix + key, value, limit, cuts);
    if (kept !== value) setKey(attributes, key, kept);
  }
}

/** A list or a map is measured, and cut, as its JSON text. */
function cutJson(key: string, value: Json, limit: number, cuts: Cut[]): Json {
  const whole = typeof value === "object" && value !== null ? JSON.stringify(value) : value;
  return typeof whole === "string" && isLong(whole, limit) ? cutValue(key, whole, limit, cuts) : value;
}

function isLong(value: string, limit: number): boolean {
  // One UTF-16 unit is at most three bytes, which spares measuring nearly every value.
  return value.length * 3 > limit && Buffer.byteLength(value) > limit;
}

function cutValue(key: string, value: string, limit: number, cuts: Cut[]): string {
  if (!isLong(value, limit)) return value;
  cuts.push({ key, bytes: Buffer.byteLength(value), sha256: createHash("sha256").update(value).digest("hex") });
  // encodeInto stops before a character that does not fit.
  return value.slice(0, new TextEncoder().encodeInto(value, new Uint8Array(limit)).read);
}

function note(cuts: Cut[], attributes: JsonObject): void {
  if (cuts.length === 0) return;
  const sendersCuts = unwrapJson(attributes[ATTR.cut]);
  attributes[ATTR.cut] = JSON.stringify(Array.isArray(sendersCuts) ? [...sendersCuts, ...cuts] : cuts);
}
