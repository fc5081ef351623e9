import { z } from "zod";
import { looksLikePath, type NamedRun, traceIdOf } from "../wording/run-names.ts";

/** An event, named so that it can be found from outside its run. It is also the input of a question about it. */
export const EventRef = z.object({ run: z.string(), event: z.string() });
export type EventRef = z.infer<typeof EventRef>;

const EVENT_REF = /^([0-9a-f]{32})@(.+)$/s;

/**
 * `TRACE@EVENT`. A run's id is any text, and a late span can change it, as it can a step's number. A trace id and an
 * event id last.
 */
export function eventRefText({ run, event }: { run: NamedRun; event: string }): string {
  return `${traceIdOf(run)}@${event}`;
}

/** Where a run and an event are asked for, `TRACE@EVENT` in the run's place gives both. */
export function runAndEvent(run: string, event: string | undefined): Pick<EventRef, "run"> & Partial<EventRef> {
  const parts = event === undefined && !looksLikePath(run) ? EVENT_REF.exec(run) : null;
  return parts ? { run: parts[1], event: parts[2] } : { run, event };
}
