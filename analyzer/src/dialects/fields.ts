// Attributes come from strangers, so each of these gives undefined for a value of the wrong type.
import { isObject, type Json, type JsonObject, unwrapJson } from "@headwater/model";

type Field = Json | undefined;

export function text(value: Field): string | undefined {
  if (typeof value === "number") return `${value}`;
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** Some emitters send their numbers as strings. */
export function amount(value: Field): number | undefined {
  const number = typeof value === "string" && value !== "" ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) && number >= 0 ? number : undefined;
}

/** A payload, whether it was sent as JSON text or as a structure. A sender's mask is no payload. */
export function payload(value: Field): Json | undefined {
  if (value === undefined || (typeof value === "string" && MASKS.has(value))) return undefined;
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

const MASKS = new Set(["__REDACTED__", "<REDACTED>", "[REDACTED]"]);
