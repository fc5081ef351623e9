// Agents' own files change from version to version, so a field of an unexpected type counts as absent.
import type { Json } from "@headwater/model";
import { parseIsoTime } from "../iso-time.ts";

export { countOf, fieldsOf, label, usedKeys } from "@headwater/model";

const EARLIEST_TIME = 10n ** 9n;
const LATEST_TIME = 2n ** 63n;

/** Nanoseconds. The first second of 1970 stands for no time at all. */
export function timeOf(value: Json | undefined): bigint | undefined {
  const time = parseIsoTime(value) ?? 0n;
  return time >= EARLIEST_TIME && time < LATEST_TIME ? time : undefined;
}
