import { ATTR } from "@headwater/model";
import type { Stream } from "../../common/flow.ts";
import { UndoableMap } from "../../common/undo.ts";
import { addEdge } from "../edge.ts";
import type { Event } from "../event.ts";

/**
 * `context` links for model calls whose prompt is not in the trace. In a transcript, each call saw all that
 * came before it. Otherwise we presume only that a model is shown the results of the calls that it asked for.
 */
export function linkUnsentPrompts(events: Stream<Event>): void {
  const isTranscript = events.some((event) => event.kind === "model" && sawHistory(event));
  const unseenMessages = new UndoableMap<Event | undefined, Event[]>();
  const unseenResults = new UndoableMap<Event | undefined, Event[]>();
  events.each((event) => {
    if (event.kind === "model") {
      if (isTranscript && sawHistory(event)) {
        for (const seen of unseenMessages.get(event.parent) ?? []) addEdge(seen, event, "context");
      } else if (!event.prompt) {
        for (const seen of unseenResults.get(event.thread) ?? []) addEdge(seen, event, "context", { confidence: 0.7 });
      }
      if (isTranscript) unseenMessages.set(event.parent, []);
      unseenResults.set(event.thread, []);
    }
    if (isTranscript && (event.kind === "input" || event.kind === "model" || event.kind === "tool"))
      unseenMessages.append(event.parent, event);
    if (event.requestedBy) unseenResults.append(event.requestedBy.thread, event);
  });
}

export function sawHistory(event: Event): boolean {
  return event.span.attributes[ATTR.sawHistory] === true;
}
