// OTLP's scalar types, as protobufjs decodes them and as senders spell them in JSON.
import { createHash } from "node:crypto";
import { expected, FieldError } from "../fields.ts";

const HEX = /^[0-9a-f]*$/i;
const ZEROS = /^0*$/;
const BASE64 = /^[\w+/-]+={0,2}$/;
const AGENTS_ID = /^(?:trace|span)_([0-9a-f]{24}|[0-9a-f]{32})$/;
const INTEGER = /^-?\d{1,40}$/;
const PLAIN_NANOS = /^[1-9]\d{0,18}$/;

/** Lower-case hex, or "" for an id that is absent or all zeros. */
export function optionalId(value: unknown, bytes: number, path: string): string {
  // protobufjs gives an empty list for absent bytes.
  if (value == null || (value as ArrayLike<unknown>).length === 0) return "";
  const hex = hexOf(value);
  if (hex !== undefined && ZEROS.test(hex)) return "";
  // The OpenAI Agents SDK makes span ids of 12 bytes, and bridges to OpenTelemetry pass them on.
  if (bytes === 8 && hex?.length === 24) return createHash("sha256").update(hex).digest("hex").slice(0, 16);
  if (hex?.length !== bytes * 2) throw expected(path, `${bytes} bytes (${bytes * 2} hex digits)`, value);
  return hex;
}

export function requiredId(value: unknown, bytes: number, path: string): string {
  const id = optionalId(value, bytes, path);
  if (id === "") throw new FieldError(path, "is missing or all zeros");
  return id;
}

function hexOf(value: unknown): string | undefined {
  if (Buffer.isBuffer(value)) return value.toString("hex");
  if (typeof value !== "string") return undefined;
  if (HEX.test(value)) return value.toLowerCase();
  const bare = AGENTS_ID.exec(value)?.[1];
  if (bare) return bare;
  return BASE64.test(value) ? Buffer.from(value, "base64").toString("hex") : undefined;
}

export function nanos(value: unknown, path: string): string {
  if (typeof value === "string" && PLAIN_NANOS.test(value)) return value;
  const time = value == null ? 0n : bigintOf(typeof value === "number" ? Math.round(value) : value);
  if (time === undefined || time >= 2n ** 64n || time < -(2n ** 63n)) {
    throw expected(path, "nanoseconds since 1970, as a 64-bit integer", value);
  }
  // A time before 1970 wraps round in protobuf's unsigned field. It does the same here, so that the two agree.
  return BigInt.asUintN(64, time).toString();
}

/** A number, or its digits where a double cannot hold it. */
export function int64(value: unknown, path: string): number | string {
  if (Number.isSafeInteger(value)) return (value as number) + 0;
  const integer = bigintOf(value);
  if (integer === undefined) throw expected(path, "an integer", value);
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer.toString();
}

/** A number, or its name where JSON cannot hold it. */
export function double(value: unknown, path: string): number | string {
  if (value === "NaN") return value;
  const number = typeof value === "string" && value.trim() && !Number.isNaN(Number(value)) ? Number(value) : value;
  if (typeof number !== "number") throw expected(path, "a number", value);
  // Adding zero turns -0, which would not survive storage, into 0.
  return Number.isFinite(number) ? number + 0 : String(number);
}

export function uint32(value: unknown, path: string): number {
  const count = value == null ? 0 : int64(value, path);
  if (typeof count === "number" && count >= 0 && count < 2 ** 32) return count;
  throw expected(path, "a whole number below 2^32", value);
}

/** An enum's number, from that number or from its name, with or without the prefix. */
export function enumeration(value: unknown, prefix: string, names: readonly string[], path: string): number {
  if (typeof value !== "string" || INTEGER.test(value)) return uint32(value, path);
  const index = names.indexOf(value.toUpperCase().replace(prefix, ""));
  if (index < 0) throw expected(path, `a number or one of ${names.map((name) => prefix + name).join(", ")}`, value);
  return index;
}

function bigintOf(value: unknown): bigint | undefined {
  if (typeof value === "string") return INTEGER.test(value) ? BigInt(value) : undefined;
  if (typeof value === "number") return Number.isInteger(value) ? BigInt(value) : undefined;
  // protobufjs decodes 64 bits as two halves.
  const { low, high } = value as { low: number; high: number };
  if (!Number.isInteger(low) || !Number.isInteger(high)) return undefined;
  return (BigInt(high | 0) << 32n) | BigInt(low >>> 0);
}
