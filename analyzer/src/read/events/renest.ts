import { findFrom } from "../../common/collections.ts";
import type { Event } from "../event.ts";
import { leavesOf } from "../payloads.ts";
import { CLOCK_TOLERANCE } from "./record-gaps.ts";

/** How many tool calls that are running at once are tried as a sub-agent's caller. */
const MAX_RUNNING = 64;

/** Instrumentations hang a span wherever their context happened to be. This puts right the cases that mislead. */
export function renest(events: Event[]): void {
  liftOutOfModels(events);
  nestSubAgents(events);
}

/** A span that streams a reply stays open while the calls in that reply run. They follow the model call. */
function liftOutOfModels(events: Event[]): void {
  for (const event of events) {
    const model = event.parent;
    if (model?.kind !== "model" || (event.kind !== "tool" && event.kind !== "agent")) continue;
    // Here the client ran the tools itself, and the reply came after them.
    if (model.reply?.calls.length === 0) continue;
    if (event.start > model.start && event.start < model.end) model.end = event.start;
    event.parent = model.parent;
  }
}

/** An agent that runs during a tool call, and is first told one of that call's arguments, works for it. */
function nestSubAgents(events: Event[]): void {
  const firstTool = events.findIndex(({ kind }) => kind === "tool");
  if (firstTool < 0 || !findFrom(events, firstTool, ({ kind }) => kind === "agent")) return;
  const agentOf = new Map<Event | undefined, Event>();
  const callers = new Map<Event, Event[]>();
  let running: Event[] = [];
  for (const event of events) {
    const above = agentOf.get(event.parent);
    if (above) agentOf.set(event, above);
    if (event.kind === "tool" || event.kind === "agent") {
      running = running.filter((tool) => tool.end > event.start).slice(-MAX_RUNNING);
      agentOf.set(event, event);
    }
    if (event.kind === "tool") running.push(event);
    if (event.kind === "agent" && above?.kind !== "tool") {
      const during = running.filter(
        (tool) => tool.span.traceId === event.span.traceId && tool.end + CLOCK_TOLERANCE >= event.end,
      );
      if (during.length > 0) callers.set(event, during);
    }
    if (event.kind !== "model" || !above || !callers.has(above)) continue;
    const brief = event.prompt?.().findLast((message) => message.role === "user")?.text;
    const caller = callers.get(above)?.findLast((tool) => leavesOf(tool.input).some(({ value }) => value === brief));
    if (caller) above.parent = caller;
    callers.delete(above);
  }
}
