// Bytes do not bound the work of a request: two bytes of protobuf make a span, and each record is stored with its own
// copy of the resource. These limits do, and they grow with the limit in bytes.
import { DEFAULT_LIMITS, LimitError, type Limits, plural, type TraceRecord } from "@headwater/model";
import { describeBytes } from "./limits.ts";

const allowance = ({ requestBytes }: Limits): number => Math.max(requestBytes, DEFAULT_LIMITS.requestBytes);

export const mostRecords = (limits: Limits): number => Math.floor(allowance(limits) / 512);
export const mostFields = (limits: Limits): number => Math.floor(allowance(limits) / 16);

export function checkCount(count: number, most: number, noun: string): void {
  if (count > most) throw new LimitError(`it is over the limit of ${plural(most, noun)} at once; split it`);
}

/** Counts the members of all lists and objects, before a parser makes room for them. */
export function checkJsonFields(text: string, limits: Limits): void {
  const most = mostFields(limits);
  if (text.length <= most) return;
  let fields = 0;
  let inString = false;
  for (let at = 0; at < text.length && fields <= most; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) inString = !inString;
    else if (code === BACKSLASH) at++;
    else if (!inString && (code === COMMA || code === BRACE || code === BRACKET)) fields++;
  }
  checkCount(fields, most, "field");
}

const [QUOTE, BACKSLASH, COMMA, BRACE, BRACKET] = Array.from('"\\,{[', (mark) => mark.charCodeAt(0));

/** Refuses records that are too many, or too large once each has its own resource and scope, to be stored at once. */
export function checkStorable(records: TraceRecord[], limits: Limits): void {
  checkCount(records.length, mostRecords(limits), "record");
  const sizes = new Map<object, number>();
  const sizeOf = (shared: object): number => {
    if (!sizes.has(shared)) sizes.set(shared, Buffer.byteLength(JSON.stringify(shared)));
    return sizes.get(shared) as number;
  };
  const copies = records.reduce((sum, { resource, scope }) => sum + sizeOf(resource) + sizeOf(scope), 0);
  if (copies <= allowance(limits)) return;
  throw new LimitError(
    `its resources and scopes, counted once for each record, are over the limit of ${describeBytes(allowance(limits))}; split it`,
  );
}
