// Attributes come from strangers, so each of these gives undefined for a value of the wrong type.
import { isObject, type Json, type JsonObject, setKey, type TraceRecord, unwrapJson, WITHHELD } from "@headwater/model";

type Field = Json | undefined;

export function text(value: Field): string | undefined {
  if (typeof value === "number") return `${value}`;
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** Some emitters send their numbers as strings. Nothing real is beyond 64 bits, and sums of such would overflow. */
export function amount(value: Field): number | undefined {
  const number = typeof value === "string" && value !== "" ? Number(value) : value;
  return typeof number === "number" && number >= 0 && number <= 2 ** 64 ? number : undefined;
}

/** A place in a list. */
export function position(value: Field): number | undefined {
  const number = amount(value);
  return Number.isSafeInteger(number) ? number : undefined;
}

/** A payload, whether it was sent as JSON text or as a structure. A sender's mask is no payload. */
export function payload(value: Field): Json | undefined {
  if (value === undefined || isMasked(value)) return undefined;
  return unwrapJson(value);
}

export function list(value: Field): Json[] {
  const items = payload(value);
  return Array.isArray(items) ? items : [];
}

export function object(value: Field): JsonObject {
  const fields = payload(value);
  return isObject(fields) ? fields : {};
}

/** A payload from an emitter that writes everything as JSON, and so puts plain text in quotes. */
export function encoded(value: Field): Json | undefined {
  const items = typeof value === "string" && value.startsWith('"') ? list(`[${value}]`) : [];
  return payload(items.length === 1 ? items[0] : value);
}

/** Free text, unless the sender masked it. */
export function words(value: Field): string | undefined {
  return isMasked(value) ? undefined : text(value);
}

/** The sum of the amounts that are there, if any is. */
export function total(...values: Field[]): number | undefined {
  const amounts = values.map(amount).filter((value) => value !== undefined);
  return amounts.length > 0 ? amounts.reduce((a, b) => a + b) : undefined;
}

export function hasKeyUnder(attributes: JsonObject, prefix: string): boolean {
  for (const key in attributes) if (key.startsWith(prefix)) return true;
  return false;
}

/** The members of a list that was flattened into `prefix.0.key`, in numeric order. Numbers may be missing. */
export function flattened(attributes: JsonObject, prefix: string): JsonObject[] {
  const members = new Map<number, JsonObject>();
  for (const key in attributes) {
    const match = key.startsWith(prefix) && /^\.(\d+)(?:\.|$)/.exec(key.slice(prefix.length));
    if (!match) continue;
    const member = members.get(+match[1]) ?? {};
    members.set(+match[1], member);
    setKey(member, key.slice(prefix.length + match[0].length), attributes[key]);
  }
  return [...members].sort(([a], [b]) => a - b).map(([, member]) => member);
}

/** Emitters put a log record's event name in one of three places. This gives what follows `prefix` in it. */
export function eventName({ name, attributes, body }: TraceRecord, prefix: string): string | undefined {
  return after(prefix, attributes["event.name"]) ?? after(prefix, name) ?? after(prefix, body);
}

function after(prefix: string, name: Field): string | undefined {
  return typeof name === "string" && name !== "" && name.startsWith(prefix) ? name.slice(prefix.length) : undefined;
}

const MASKS: Field[] = ["__REDACTED__", "<REDACTED>", "[REDACTED]", WITHHELD];

export function isMasked(value: Field): boolean {
  return MASKS.includes(value);
}
