// How a run is named in a link or a command. Its id is a sender's text, and can be anything.
import { oneLine } from "../plumbing/text.ts";

export const SHORTEST_PREFIX = 6;
export const TRACE_FILE_NAME = /\.(json|jsonl|ndjson|traj|eval|pb|binpb|gz)$/i;

const LONGEST_HANDLE = 200;
const GENERATED_ID = /^(?:[0-9a-f]{16,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$/i;

/** Only an id that nobody types whole may be shortened: `ticket-4812` is no name for `ticket-48120`. */
export function abbreviates(prefix: string, id: string): boolean {
  return prefix.length >= SHORTEST_PREFIX && id.startsWith(prefix) && GENERATED_ID.test(id);
}

export function looksLikePath(name: string): boolean {
  return TRACE_FILE_NAME.test(name) || /^\.{0,2}[\\/]|^\.{1,2}$/.test(name);
}

/** Whether it stays a run's id through a URL, a terminal and a command line. */
export function canTravel(id: string): boolean {
  return oneLine(id, LONGEST_HANDLE) === id && !/[\p{Cc}\p{Cs}\p{Bidi_Control}]/u.test(id) && !looksLikePath(id);
}

export type NamedRun = { id: string } & ({ traceIds: string[] } | { traceId: string });

/** What links and hints call a run. */
export function runHandle(run: NamedRun): string {
  return canTravel(run.id) ? run.id : traceIdOf(run);
}

export function traceIdOf(run: NamedRun): string {
  return ("traceIds" in run ? run.traceIds[0] : run.traceId) || run.id;
}
