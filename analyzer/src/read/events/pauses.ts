import { append } from "@headwater/model";
import { amend, type Stream } from "../../common/flow.ts";
import type { Event } from "../event.ts";
import { argumentsAgree } from "./same-arguments.ts";

/** How many paused spans of one name are looked through for the one that a later span carries on. */
const LOOK_BACK = 64;

/** A span that a framework ended by throwing, to wait for a person. A declared wait or approval is not one. */
export function isPause({ kind, status }: Event): boolean {
  return status === "waiting" && kind !== "wait" && kind !== "approval";
}

/**
 * On resuming, a framework runs what it paused again from the top. That ends the pause. The later span is the
 * tool call, as it has the result and the time of the effect, and the paused one becomes plumbing.
 */
export function endPauses(events: Stream<Event>): void {
  if (!events.mayHave(isPause)) return;
  const open = new Map<string, Event[]>();
  events.each((event) => {
    // A call that a model asks for anew does not carry on one that was left paused.
    for (const { name } of (event.kind === "model" && event.reply?.calls) || []) open.delete(`tool ${name}`);
    const key = `${event.kind} ${event.name}`;
    const pauses = open.get(key) ?? [];
    const pause = pauses.slice(-LOOK_BACK).find((paused) => carriesOn(event, paused));
    if (pause) {
      pauses.splice(pauses.lastIndexOf(pause), 1);
      amend(pause, { status: "ok", kind: pause.kind === "tool" ? "other" : pause.kind });
    }
    if (isPause(event)) append(open, key, event);
  }, open);
}

function carriesOn(later: Event, paused: Event): boolean {
  if (later.start < paused.end) return false;
  if (later.kind !== "tool") return true;
  return later.callId && paused.callId ? later.callId === paused.callId : argumentsAgree(later.input, paused.input);
}
