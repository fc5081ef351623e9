import type { Drift } from "@headwater/model";
import { type Event, hasRealTime, isAction } from "../../read/event.ts";
import { isUnrecovered } from "../surface.ts";

type Reason = Drift["reanchorDue"][number]["reason"];

const LONG_SLEEP = 3_600_000_000_000n;

export function reanchorPoints(steps: Event[]): Drift["reanchorDue"] {
  const toolsOf = new Map<Event | undefined, string>();
  const toolsChanged = ({ thread, toolDefinitions }: Event): boolean => {
    if (toolDefinitions === undefined) return false;
    const [before, now] = [toolsOf.get(thread), JSON.stringify(toolDefinitions)];
    toolsOf.set(thread, now);
    return before !== undefined && before !== now;
  };
  const points: Drift["reanchorDue"] = [];
  steps.forEach((event, at) => {
    const previous = steps[at - 1];
    const due = (reason: Reason): unknown => points.push({ event: event.id, reason });
    if (event.kind === "handoff") due("handoff");
    if (at > 0 && hasRealTime(previous) && event.start - previous.start >= LONG_SLEEP) due("long-sleep");
    if (event.kind === "lease" && event.details?.lease?.action !== "grant") due("lease-change");
    if (toolsChanged(event)) due("tool-change");
    if (isAction(event) && isUnrecovered(event)) due("failure");
    if (event.kind === "checkpoint" || event.details?.progress?.checklist !== undefined) due("milestone");
  });
  return points;
}
