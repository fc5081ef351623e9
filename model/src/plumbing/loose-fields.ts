// Others' files change from version to version, so a field of an unexpected type counts as absent.
import { isObject, type Json, type JsonObject } from "./json.ts";

export function fieldsOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

/** Python's SDKs write every unused key as null. */
export function usedKeys(fields: JsonObject): string[] {
  return Object.keys(fields).filter((key) => fields[key] !== null);
}

/** A name or an id, which a file may write as a number. */
export function label(value: Json | undefined): string | undefined {
  return typeof value === "number" || (typeof value === "string" && value !== "") ? `${value}` : undefined;
}

export function countOf(value: Json | undefined): number | undefined {
  const count = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return typeof count === "number" && Number.isFinite(count) && count >= 0 ? count : undefined;
}
