import { ATTR, append } from "@headwater/model";
import type { Event } from "../event.ts";
import { inferredLink, type Link, protocolLink } from "../link.ts";

/**
 * `context` links for model calls whose prompt is not in the trace. In a transcript, each call saw all that
 * came before it. Otherwise we presume only that a model is shown the results of the calls that it asked for.
 */
export function linkUnsentPrompts(events: Event[], links: Link[]): void {
  const isTranscript = events.some((event) => event.kind === "model" && sawHistory(event));
  const unseenMessages = new Map<Event | undefined, Event[]>();
  const unseenResults = new Map<Event | undefined, Event[]>();
  for (const event of events) {
    if (event.kind === "model") {
      if (isTranscript && sawHistory(event)) {
        for (const seen of unseenMessages.get(event.parent) ?? []) links.push(protocolLink(seen, event, "context"));
      } else if (!event.prompt) {
        for (const seen of unseenResults.get(event.thread) ?? []) links.push(inferredLink(seen, event, "context", 0.7));
      }
      if (isTranscript) unseenMessages.set(event.parent, []);
      unseenResults.set(event.thread, []);
    }
    if (isTranscript && (event.kind === "input" || event.kind === "model" || event.kind === "tool"))
      append(unseenMessages, event.parent, event);
    if (event.requestedBy) append(unseenResults, event.requestedBy.thread, event);
  }
}

export function sawHistory(event: Event): boolean {
  return event.span.attributes[ATTR.sawHistory] === true;
}
