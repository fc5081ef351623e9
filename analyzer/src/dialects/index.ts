import type { TraceRecord } from "@headwater/model";
import type { Dialect, Reading } from "./dialect.ts";
import { genAi } from "./gen-ai.ts";
import { headwater } from "./headwater.ts";
import { spanStatus } from "./span-status.ts";

/** A span may speak several dialects at once. For each field, the first that knows it wins. */
const DIALECTS: Dialect[] = [headwater, genAi, spanStatus];

export function readSpan(span: TraceRecord): Reading {
  const reading: Reading = {};
  for (const dialect of DIALECTS) fillReading(reading, dialect(span) ?? {});
  return reading;
}

/** Gives `reading` what it lacks and `other` has. */
export function fillReading(reading: Reading, other: Reading): void {
  if (reading.usage && other.usage) fill(reading.usage, other.usage);
  if (reading.details && other.details) fill(reading.details, other.details);
  fill(reading, other);
}

function fill<T extends object>(target: T, source: T): void {
  for (const key in source) if (source[key] !== undefined) target[key] ??= source[key];
}
