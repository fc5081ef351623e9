import { DEFAULT_LIMITS } from "../records/limits.ts";

export type Json = string | number | boolean | null | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * `JSON.parse`, except that an integer which a double cannot hold becomes a string of its digits.
 * The native parser still does the work: it is fast, takes any depth, and treats `__proto__` as data.
 */
export function parseJson(text: string): Json {
  const quoted = MAY_HOLD_LONG_INTEGER.test(text) ? quoteLongIntegers(text) : text;
  try {
    return JSON.parse(quoted);
  } catch {
    // Fail on the original, so that the position in the message is the user's.
    return JSON.parse(text);
  }
}

/**
 * Opens a string that holds a JSON object or array. Anything else comes back as it is, and so does JSON that is too
 * deep for recursive code: no limit on nesting has seen inside the string.
 */
export function unwrapJson(value: Json): Json {
  if (typeof value !== "string" || !opensLikeJson(value)) return value;
  try {
    const opened = parseJson(value);
    const { valueDepth } = DEFAULT_LIMITS;
    return value.length > 2 * valueDepth && isDeeperThan(opened, valueDepth) ? value : opened;
  } catch {
    return value;
  }
}

export function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels <= 0) return true;
  if (Array.isArray(value)) return value.some((child) => isDeeperThan(child, levels - 1));
  for (const key in value) if (isDeeperThan((value as JsonObject)[key], levels - 1)) return true;
  return false;
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? "null";
  const members = keysOf(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`);
  return `{${members.join(",")}}`;
}

/** Whether the two have the same `canonicalJson`. Most values that differ show it at once, so none is written out. */
export function sameJson(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => sameJson(item, b[at]));
  if (!isObject(a) || !isObject(b)) return isWrittenAsNull(a) && isWrittenAsNull(b);
  const [keys, others] = [keysOf(a), keysOf(b)];
  return (
    keys.length === others.length &&
    keys.every((key) => Object.hasOwn(b, key) && b[key] !== undefined && sameJson(a[key], b[key]))
  );
}

function keysOf(value: JsonObject): string[] {
  return Object.keys(value).filter((key) => value[key] !== undefined);
}

function isWrittenAsNull(value: Json | undefined): boolean {
  return value == null || (typeof value === "number" && !Number.isFinite(value));
}

/** Sets a key that came from a user. Plain assignment would treat `__proto__` as an instruction. */
export function setKey<T>(target: Record<string, T>, key: string, value: T): void {
  if (key !== "__proto__") target[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}

function opensLikeJson(text: string): boolean {
  const first = text.trimStart()[0];
  return first === "{" || first === "[";
}

/** It opens with digits, spelled out, since the engine then skips through other text eight characters at a time. */
const MAY_HOLD_LONG_INTEGER = /\d\d\d\d\d\d\d\d(?<=(?:^|[:,[])\s*-?\d{8})\d{8}/;

function quoteLongIntegers(text: string): string {
  const token = /"|-?\d[\d.eE+-]*/g;
  const pieces: string[] = [];
  let copied = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    if (match[0] === '"') {
      token.lastIndex = endOfString(text, token.lastIndex);
    } else if (/^-?[1-9]\d{15,}$/.test(match[0]) && !Number.isSafeInteger(Number(match[0]))) {
      pieces.push(text.slice(copied, match.index), `"${match[0]}"`);
      copied = token.lastIndex;
    }
  }
  return pieces.join("") + text.slice(copied);
}

/** The place after the quote that closes a JSON string, whose text starts at `from`. */
export function endOfString(text: string, from: number): number {
  for (let quote = text.indexOf('"', from); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}
