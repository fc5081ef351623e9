import { ATTR, COMPACTION } from "@headwater/model";
import { UndoableMap, UndoableSet } from "../../common/undo.ts";
import type { Survey } from "../../link/surveys.ts";
import type { Event } from "../../read/event.ts";

export type Boundary = "process" | "compaction" | "resume" | "handoff";

/** The steps at which the run crossed a boundary. A resume in a new process is one boundary, and so is a handoff with its resume. */
export const boundaries: Survey<Map<Event, Boundary>> = (events) => {
  const found = new UndoableMap<Event, Boundary>();
  const streams = new UndoableSet<unknown>();
  const now = { handedOff: false };
  events.each((event) => {
    if (!event.step) return;
    const { handedOff } = now;
    const stream = event.span.attributes[ATTR.stream];
    const isNewProcess = stream !== undefined && streams.size > 0 && !streams.has(stream) && event.kind !== "outcome";
    if (stream !== undefined) streams.add(stream);
    if (event.kind === "handoff") found.set(event, "handoff");
    else if (event.kind === "resume" && !handedOff) found.set(event, "resume");
    else if (event.tags?.includes(COMPACTION)) found.set(event, "compaction");
    else if (isNewProcess && !handedOff) found.set(event, "process");
    now.handedOff = event.kind === "handoff" || (handedOff && event.kind !== "resume" && !isNewProcess);
  }, now);
  return found;
};
