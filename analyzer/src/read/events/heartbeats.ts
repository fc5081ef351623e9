import type { TraceRecord } from "@headwater/model";
import { announcedId, spanKey } from "./distinct-spans.ts";
import type { Entries } from "./entries.ts";
import type { ReadEvents } from "./read-events.ts";

/**
 * Adds a heartbeat to the open span that it is for, if that is settled and the heartbeat is its latest. It changes
 * nothing else, and taken as any other record it would start the analysis again.
 */
export function foldHeartbeat(record: TraceRecord, entries: Entries, eventOf: ReadEvents["eventOf"]): boolean {
  const id = announcedId(record);
  const key = spanKey(record.traceId, id ?? "");
  const { span, folded } = (id && entries.isSettled(key) && eventOf(key)) || {};
  const latest = folded?.at(-1) ?? span;
  if (!folded || !latest || announcedId(latest) !== id || BigInt(record.end) <= BigInt(latest.end)) return false;
  folded.push(record);
  return true;
}
