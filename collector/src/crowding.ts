// Bytes do not bound the work of a request: two bytes of protobuf make a span, and each record is stored with its own
// copy of the resource. These limits do, and they grow with the limit in bytes.
import { DEFAULT_LIMITS, isObject, type Json, LimitError, type Limits, type TraceRecord } from "@headwater/model";
import { describeBytes } from "./limits.ts";

export const allowance = ({ requestBytes }: Limits): number => Math.max(requestBytes, DEFAULT_LIMITS.requestBytes);

/** One of each is allowed for so many bytes of the request limit. */
const BYTES_EACH = {
  records: 512,
  resources: 512,
  scopes: 512,
  lines: 512,
  requests: 512,
  "attributes in one list": 512,
  "different attribute keys": 512,
  "span events and links": 128,
  fields: 16,
};
export type Counted = keyof typeof BYTES_EACH;

export function mostOf(counted: Counted, limits: Limits): number {
  return Math.floor(allowance(limits) / BYTES_EACH[counted]);
}

export function checkCount(counted: Counted, count: number, limits: Limits): void {
  const most = mostOf(counted, limits);
  if (count > most)
    throw new LimitError(`it is over the limit of ${most.toLocaleString("en-US")} ${counted}; split it`);
}

/** Adds to the counts of one request or file, and throws once one is over its limit. */
export type CountMore = (counted: Counted, more: number) => void;

export function newTally(limits: Limits): CountMore {
  const counts = new Map<Counted, number>();
  return (counted, more) => {
    const count = (counts.get(counted) ?? 0) + more;
    checkCount(counted, count, limits);
    counts.set(counted, count);
  };
}

/** Counts the members of all lists and objects, before a parser makes room for them. */
export function checkJsonFields(text: string, limits: Limits): void {
  const most = mostOf("fields", limits);
  if (text.length <= most || marksIn(text) <= most) return;
  let fields = 0;
  let inString = false;
  for (let at = 0; at < text.length && fields <= most; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) inString = !inString;
    else if (code === BACKSLASH) at++;
    else if (!inString && (code === COMMA || code === BRACE || code === BRACKET)) fields++;
  }
  checkCount("fields", fields, limits);
}

/** As many as there are fields, or more, since those in strings count too. It is several times quicker to find. */
function marksIn(text: string): number {
  let marks = 0;
  for (const mark of ",{[") for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) marks++;
  return marks;
}

const [QUOTE, BACKSLASH, COMMA, BRACE, BRACKET] = Array.from('"\\,{[', (mark) => mark.charCodeAt(0));

/** Refuses records that are too many, or too large once each has its own resource and scope, to be stored at once. */
export function checkStorable(records: TraceRecord[], limits: Limits): void {
  checkCount("records", records.length, limits);
  checkKeys(records, limits);
  const sizes = new Map<object, number>();
  const sizeOf = (shared: object): number => {
    if (!sizes.has(shared)) sizes.set(shared, Buffer.byteLength(JSON.stringify(shared)));
    return sizes.get(shared) as number;
  };
  let copied = 0;
  for (const { resource, scope } of records) {
    copied += sizeOf(resource) + sizeOf(scope);
    if (copied <= allowance(limits)) continue;
    const limit = describeBytes(allowance(limits));
    throw new LimitError(`its resources, counted once for each record, are over the limit of ${limit}; split it`);
  }
}

/** A key that was not seen before costs far more than a repeated one, in every object that it is copied to. */
function checkKeys(records: TraceRecord[], limits: Limits): void {
  const seen = new Set<string>();
  const visit = (value: Json | undefined): void => {
    if (Array.isArray(value)) value.forEach(visit);
    if (!isObject(value)) return;
    for (const key in value) {
      checkCount("different attribute keys", seen.add(key).size, limits);
      visit(value[key]);
    }
  };
  for (const resource of new Set(records.map(({ resource }) => resource))) visit(resource);
  for (const record of records) {
    for (const { attributes } of [record, ...record.events, ...record.links]) visit(attributes);
    visit(record.body);
  }
}
