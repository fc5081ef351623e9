import type { Stream } from "../../common/flow.ts";
import type { Event } from "../event.ts";
import type { Gaps } from "../gaps.ts";
import { addBareRequests } from "./bare-requests.ts";
import { CodeActions } from "./code-actions.ts";
import { recoverReplies } from "./lost-replies.ts";
import { readPrompts } from "./prompts.ts";
import { linkApprovals, pairToolCalls } from "./tool-calls.ts";
import { linkUnsentPrompts } from "./unsent-prompts.ts";

/** Adds the events that show only inside messages, and the links that call ids and message structure give. */
export function readConversation(spans: Stream<Event>, gaps: Gaps): Stream<Event> {
  recoverReplies(spans);
  const events = readPrompts(pairToolCalls(addBareRequests(spans)), gaps);
  linkApprovals(events);
  const code = new CodeActions();
  events.each((event) => code.visit(event));
  linkUnsentPrompts(events);
  return events;
}
