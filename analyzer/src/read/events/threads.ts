import { amend, type Stream } from "../../common/flow.ts";
import { UndoableMap } from "../../common/undo.ts";
import type { Event } from "../event.ts";

/** Passes down, from parents to children, which agent and which task each event belongs to. */
export function assignThreads(events: Stream<Event>): void {
  // A later pass may call a tool a check, or give it the actor that asked for it. Neither is passed down.
  const actorOfTool = new UndoableMap<Event, string | undefined>();
  const toolsHaveChildren = events.some(({ parent }) => parent?.kind === "tool");
  events.each((event) => {
    const { parent } = event;
    if (parent) {
      const isInTool = actorOfTool.has(parent);
      const actor = isInTool ? actorOfTool.get(parent) : parent.actor;
      amend(event, {
        thread: parent.kind === "agent" || isInTool ? parent : parent.thread,
        delegation: isInTool ? parent : parent.delegation,
        task: event.task ?? parent.task,
        goal: event.goal ?? parent.goal,
        actor: event.kind === "input" ? event.actor : (event.actor ?? actor),
      });
    }
    if (event.kind === "tool" && toolsHaveChildren) actorOfTool.set(event, event.actor);
  });
}
