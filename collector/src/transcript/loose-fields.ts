// Agents' own files change from version to version, so a field of an unexpected type counts as absent.
import { isObject, type Json, type JsonObject } from "@headwater/model";
import { parseIsoTime } from "../iso-time.ts";

export { countOf, fieldsOf, label, usedKeys } from "@headwater/model";

const EARLIEST_TIME = 10n ** 9n;
const LATEST_TIME = 2n ** 63n;

/** Nanoseconds. The first second of 1970 stands for no time at all. */
export function timeOf(value: Json | undefined): bigint | undefined {
  const time = parseIsoTime(value) ?? 0n;
  return time >= EARLIEST_TIME && time < LATEST_TIME ? time : undefined;
}

/** Nanoseconds, from the seconds or milliseconds since 1970. */
export function epochTimeOf(value: Json | undefined): bigint | undefined {
  if (typeof value !== "number" || !(value >= 1 && value < 4e12)) return undefined;
  return BigInt(Math.round(value < 4e9 ? value * 1e6 : value * 1e3)) * 1000n;
}

/** The objects in a list. */
export function objectsOf(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** Tools that export tables write a reward as text, or as true and false. */
export function scoreOf(reward: Json | undefined): number | undefined {
  const spelled = typeof reward === "boolean" || (typeof reward === "string" && reward.trim() !== "");
  const score = spelled ? Number(reward) : reward;
  return Number.isFinite(score) ? (score as number) + 0 : undefined;
}
