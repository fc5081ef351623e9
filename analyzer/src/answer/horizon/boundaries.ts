import { ATTR, COMPACTION } from "@headwater/model";
import type { Event } from "../../read/event.ts";

export type Boundary = "process" | "compaction" | "resume" | "handoff";

/** The steps at which the run crossed a boundary. A resume in a new process is one boundary, and so is a handoff with its resume. */
export function boundariesOf(steps: Event[]): Map<Event, Boundary> {
  const boundaries = new Map<Event, Boundary>();
  const streams = new Set<unknown>();
  let handedOff = false;
  for (const event of steps) {
    const stream = event.span.attributes[ATTR.stream];
    const isNewProcess = stream !== undefined && streams.size > 0 && !streams.has(stream) && event.kind !== "outcome";
    if (stream !== undefined) streams.add(stream);
    if (event.kind === "handoff") boundaries.set(event, "handoff");
    else if (event.kind === "resume" && !handedOff) boundaries.set(event, "resume");
    else if (event.tags?.includes(COMPACTION)) boundaries.set(event, "compaction");
    else if (isNewProcess && !handedOff) boundaries.set(event, "process");
    handedOff = event.kind === "handoff" || (handedOff && event.kind !== "resume" && !isNewProcess);
  }
  return boundaries;
}
