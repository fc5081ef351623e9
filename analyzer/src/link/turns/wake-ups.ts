import { amend, type Stream } from "../../common/flow.ts";
import { assign, push } from "../../common/undo.ts";
import { addEdge } from "../../read/edge.ts";
import { type Event, isAction, isRequest } from "../../read/event.ts";

/** A wait, and what ended it: its own end, or for one that outlived its process, the next resume. */
export interface Sleep {
  wait: Event;
  resume?: Event;
  /** Undefined while it still sleeps. */
  wokeAt?: bigint;
}

const EARLY_MS = 60_000;

/** It slept until its `until`, or nearly. */
export function wasDue({ wait, wokeAt }: Sleep): boolean {
  const until = wait.details?.wait?.until;
  return until !== undefined && Number(wokeAt) / 1e6 >= Date.parse(until) - EARLY_MS;
}

interface Waking {
  open: Sleep[];
  wakeUp?: Event;
  /** The agent is at work, or has what it waited for. Other news from outside then sets nothing off. */
  hasReason: boolean;
  /** The sleep that the agent is waking from, until it sets to work. */
  waking?: Sleep;
  /** The latest wait or resume. */
  woken?: Event;
}

/** Pairs waits with their wake-ups, and links each wake-up to the work that it set off. */
export function readWakeUps(events: Stream<Event>): Sleep[] {
  const sleeps: Sleep[] = [];
  const now: Waking = { open: [], hasReason: false };
  const resume = (event: Event): void => {
    for (const sleep of now.open) {
      assign(sleep, { resume: event, wokeAt: event.start });
      amend(sleep.wait, { status: "ok" });
      addEdge(sleep.wait, event, "lineage", { relation: "resumes" });
    }
    Object.assign(now, { woken: event, waking: now.open.at(-1), open: [] });
  };

  events.each((event) => {
    if (event.kind === "wait") {
      const sleep = push(sleeps, { wait: event, wokeAt: event.status === "waiting" ? undefined : event.end });
      if (sleep.wokeAt === undefined) now.open.push(sleep);
      Object.assign(now, { woken: event, waking: sleep });
    } else if (event.kind === "resume") resume(event);

    const { waking, woken, wakeUp } = now;
    // What was awaited may have been recorded while the agent still slept.
    if (event.kind === "resume" && waking && wakeUp && isAwaited(wakeUp, waking.wait)) return;
    if (event === woken)
      [now.wakeUp, now.hasReason] = [event, waking?.wait.details?.wait?.for === "time" && wasDue(waking)];
    else if (waking && isAwaited(event, waking.wait)) [now.wakeUp, now.hasReason] = [event, true];
    else if (event.kind === "world" && !now.hasReason) now.wakeUp = event;
    else if (isRequest(event)) [now.wakeUp, now.hasReason, now.waking] = [undefined, true, undefined];
    else if (event.kind === "model" || isAction(event)) {
      now.hasReason = true;
      now.waking = undefined;
      if (!wakeUp || event.delegation) return;
      amend(event, { wakeUp });
      // The agent would have woken without the approval too, and then have lacked authority, which has its own link.
      const from = wakeUp.kind === "approval" ? woken : wakeUp;
      if (event.kind === "model" && from)
        addEdge(from, event, "prompted", { confidence: from.kind === "world" ? 0.7 : undefined });
    }
  }, now);
  return sleeps;
}

/** A person's decision, or the news that the wait is named after. */
function isAwaited({ kind, name, details }: Event, wait: Event): boolean {
  if (kind === "world") return name === wait.name;
  const decision = details?.approval?.decision;
  return wait.details?.wait?.for === "human" && (decision === "approved" || decision === "rejected");
}
