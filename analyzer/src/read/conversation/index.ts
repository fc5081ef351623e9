import type { Event } from "../event.ts";
import type { Link } from "../link.ts";
import { addBareRequests } from "./bare-requests.ts";
import { readCodeActions } from "./code-actions.ts";
import { recoverReplies } from "./lost-replies.ts";
import { readPrompts } from "./prompts.ts";
import { linkApprovals, pairToolCalls } from "./tool-calls.ts";
import { linkUnsentPrompts } from "./unsent-prompts.ts";

/** Adds the events that show only inside messages, and the links that call ids and message structure give. */
export function readConversation(spanEvents: Event[], links: Link[]): Event[] {
  recoverReplies(spanEvents);
  const events = readPrompts(pairToolCalls(addBareRequests(spanEvents), links), links);
  linkApprovals(events, links);
  readCodeActions(events, links);
  linkUnsentPrompts(events, links);
  return events;
}
