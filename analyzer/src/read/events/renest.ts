import { amend, type Stream } from "../../common/flow.ts";
import { UndoableMap } from "../../common/undo.ts";
import type { Event } from "../event.ts";
import { leavesOf } from "../payloads.ts";
import { CLOCK_TOLERANCE } from "./record-gaps.ts";

/** How many tool calls that are running at once are tried as a sub-agent's caller. */
const MAX_RUNNING = 64;

/** Instrumentations hang a span wherever their context happened to be. This puts right the cases that mislead. */
export function renest(events: Stream<Event>): void {
  events.each(liftOutOfModel);
  if (events.mayHave(({ kind }) => kind === "agent")) nestSubAgents(events);
}

/** A span that streams a reply stays open while the calls in that reply run. They follow the model call. */
function liftOutOfModel(event: Event): void {
  const model = event.parent;
  if (model?.kind !== "model" || (event.kind !== "tool" && event.kind !== "agent")) return;
  // Here the client ran the tools itself, and the reply came after them.
  if (model.reply?.calls.length === 0) return;
  if (event.start > model.start && event.start < model.end) amend(model, { end: event.start });
  amend(event, { parent: model.parent });
}

/** An agent that runs during a tool call, and is first told one of that call's arguments, works for it. */
function nestSubAgents(events: Stream<Event>): void {
  const agentOf = new UndoableMap<Event | undefined, Event>();
  const callers = new UndoableMap<Event, Event[]>();
  const now: { running: Event[] } = { running: [] };
  events.each((event) => {
    const above = agentOf.get(event.parent);
    if (above) agentOf.set(event, above);
    if (event.kind === "tool" || event.kind === "agent") {
      now.running = now.running.filter((tool) => tool.end > event.start).slice(-MAX_RUNNING);
      agentOf.set(event, event);
    }
    if (event.kind === "tool") now.running.push(event);
    if (event.kind === "agent" && above?.kind !== "tool") {
      const during = now.running.filter(
        (tool) => tool.span.traceId === event.span.traceId && tool.end + CLOCK_TOLERANCE >= event.end,
      );
      if (during.length > 0) callers.set(event, during);
    }
    if (event.kind !== "model" || !above || !callers.has(above)) return;
    const brief = event.prompt?.().findLast((message) => message.role === "user")?.text;
    const caller = callers.get(above)?.findLast((tool) => leavesOf(tool.input).some(({ value }) => value === brief));
    if (caller) amend(above, { parent: caller });
    callers.delete(above);
  }, now);
}
