// Agents' own files change from version to version, so a field of an unexpected type counts as absent.
import { isObject, type Json, type JsonObject } from "@headwater/model";

const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:?\d\d)?$/;
const LATEST_TIME = 2n ** 63n;

export function fieldsOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

/** Python's SDKs write every unused key as null. */
export function usedKeys(fields: JsonObject): string[] {
  return Object.keys(fields).filter((key) => fields[key] !== null);
}

export function countOf(value: Json | undefined): number | undefined {
  const count = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return typeof count === "number" && Number.isFinite(count) && count >= 0 ? count : undefined;
}

/** Nanoseconds. A time with no zone is read as UTC, so that every machine makes the same records. */
export function timeOf(value: Json | undefined): bigint | undefined {
  const [, date, time, fraction = "", zone = "Z"] = ISO_TIME.exec(typeof value === "string" ? value : "") ?? [];
  const millis = Date.parse(`${date}T${time}${zone}`);
  if (date === undefined || !(millis > 0)) return undefined;
  const nanos = BigInt(millis) * 1_000_000n + BigInt(fraction.padEnd(9, "0").slice(0, 9));
  return nanos < LATEST_TIME ? nanos : undefined;
}
