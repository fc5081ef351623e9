import type { Event } from "../event.ts";

/** Passes down, from parents to children, which agent and which task each event belongs to. */
export function assignThreads(events: Event[]): void {
  for (const event of events) {
    const { parent } = event;
    if (!parent) continue;
    event.thread = parent.kind === "agent" || parent.kind === "tool" ? parent : parent.thread;
    event.delegation = parent.kind === "tool" ? parent : parent.delegation;
    event.task ??= parent.task;
    event.goal ??= parent.goal;
    if (event.kind !== "input") event.actor ??= parent.actor;
  }
}
