import type { Drift } from "@headwater/model";
import { isUnrecovered } from "../attribution/surface.ts";
import { type Event, hasRealTime, isAction } from "../events/event.ts";

type Reason = Drift["reanchorDue"][number]["reason"];

export const LONG_SLEEP = 3_600_000_000_000n;

export function reanchorPoints(steps: Event[]): Drift["reanchorDue"] {
  const toolsOf = new Map<Event | undefined, string>();
  const toolsChanged = ({ thread, toolDefinitions }: Event): boolean => {
    if (toolDefinitions === undefined) return false;
    const [before, now] = [toolsOf.get(thread), JSON.stringify(toolDefinitions)];
    toolsOf.set(thread, now);
    return before !== undefined && before !== now;
  };
  return steps.flatMap((event, at) => {
    const previous = steps[at - 1];
    const reasons: [boolean, Reason][] = [
      [event.kind === "handoff", "handoff"],
      [at > 0 && hasRealTime(previous) && event.start - previous.start >= LONG_SLEEP, "long-sleep"],
      [event.kind === "lease" && event.details?.lease?.action !== "grant", "lease-change"],
      [toolsChanged(event), "tool-change"],
      [isAction(event) && isUnrecovered(event), "failure"],
      [event.kind === "checkpoint" || event.details?.progress?.checklist !== undefined, "milestone"],
    ];
    return reasons.flatMap(([due, reason]) => (due ? { event: event.id, reason } : []));
  });
}
