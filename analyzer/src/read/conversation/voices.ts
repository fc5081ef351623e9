import type { Role } from "@headwater/model";
import type { Message } from "../dialects/messages.ts";
import { ancestorOf, type Event } from "../event.ts";
import { isLoggedStep } from "../events/logged-steps.ts";
import { hasOwnInput } from "./bare-requests.ts";

const RESULT =
  /^\W{0,3}(?:call id: \S+\s+)?(?:observation|(?:tool|function) (?:result|output|response))s?\W{0,3}[:>\n]/i;
const RELAYED = /^(?:For context:|<system-reminder>[\s\S]*<\/system-reminder>\s*$)/;

/** Agents that act through plain text get their results back in the user's voice. */
export function isResultInWords({ text }: Message): boolean {
  return RESULT.test(text);
}

export interface Place {
  /** The model call or agent whose prompt holds the message. */
  host: Event;
  /** An earlier span of the same trace has already brought a person's request. */
  traceHasRequest: boolean;
  /** The recorded model calls whose replies stand just before it and just after it. */
  follows?: Event;
  answeredBy?: Event;
}

/** Who wrote a new message in the user's voice. Frameworks use it to brief, to relay, to nudge and to chain calls. */
export function speakerOf(message: Message, { host, traceHasRequest, follows, answeredBy }: Place): Role {
  if (host.delegation || isResultInWords(message) || RELAYED.test(message.text)) return "agent";
  // Its source logs what the person says, and this is not among that.
  if (isLoggedStep(host)) return "agent";
  // The call that answered it was sent other words, and those opened the round.
  if (answeredBy?.prompt) return "agent";
  if (!traceHasRequest) return "person";
  // A person speaks again within a trace only in answer to a finished reply, and never into a call that is under way.
  if (follows?.span.traceId !== host.span.traceId || follows.reply?.calls.length) return "agent";
  return ancestorOf(host, (above) => above.start <= follows.start && hasOwnInput(above)) ? "agent" : "person";
}
