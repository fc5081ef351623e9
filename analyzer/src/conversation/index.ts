import type { Event } from "../events/event.ts";
import type { Link } from "../graph/link.ts";
import { readCodeActions } from "./code-actions.ts";
import { readPrompts } from "./prompts.ts";
import { pairToolCalls } from "./tool-calls.ts";
import { linkUnsentPrompts } from "./unsent-prompts.ts";

/** Adds the events that show only inside messages, and the links that call ids and message structure give. */
export function readConversation(spanEvents: Event[], links: Link[]): Event[] {
  const events = readPrompts(pairToolCalls(spanEvents, links), links);
  readCodeActions(events, links);
  linkUnsentPrompts(events, links);
  return events;
}
