import { type Event, isAction, isRequest } from "../../read/event.ts";
import { inferredLink, type Link, protocolLink } from "../../read/link.ts";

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

/** Pairs waits with their wake-ups, and links each wake-up to the work that it set off. */
export function readWakeUps(events: Event[], links: Link[]): Sleep[] {
  const sleeps: Sleep[] = [];
  let open: Sleep[] = [];
  let wakeUp: Event | undefined;
  /** It is at work, or has what it waited for. Other news from outside then sets nothing off. */
  let hasReason = false;
  /** The sleep that the agent is waking from, until it sets to work. */
  let waking: Sleep | undefined;
  /** The latest wait or resume. */
  let woken: Event | undefined;
  for (const event of events) {
    if (event.kind === "wait" || event.kind === "resume") woken = event;
    if (event.kind === "wait") {
      const sleep = { wait: event, wokeAt: event.status === "waiting" ? undefined : event.end };
      sleeps.push(sleep);
      if (sleep.wokeAt === undefined) open.push(sleep);
      waking = sleep;
    } else if (event.kind === "resume") {
      for (const sleep of open) {
        Object.assign(sleep, { resume: event, wokeAt: event.start });
        sleep.wait.status = "ok";
        links.push({ ...protocolLink(sleep.wait, event, "lineage"), relation: "resumes" });
      }
      waking = open.at(-1);
      open = [];
    }

    // What was awaited may have been recorded while the agent still slept.
    if (event.kind === "resume" && waking && wakeUp && isAwaited(wakeUp, waking.wait)) continue;
    if (event === woken) [wakeUp, hasReason] = [event, waking?.wait.details?.wait?.for === "time" && wasDue(waking)];
    else if (waking && isAwaited(event, waking.wait)) [wakeUp, hasReason] = [event, true];
    else if (event.kind === "world" && !hasReason) wakeUp = event;
    else if (isRequest(event)) [wakeUp, hasReason, waking] = [undefined, true, undefined];
    else if (event.kind === "model" || isAction(event)) {
      [hasReason, waking] = [true, undefined];
      if (!wakeUp || event.delegation) continue;
      event.wakeUp = wakeUp;
      // The agent would have woken without the approval too, and then have lacked authority, which has its own link.
      const from = wakeUp.kind === "approval" ? woken : wakeUp;
      if (event.kind === "model" && from)
        links.push(
          from.kind === "world" ? inferredLink(from, event, "prompted", 0.7) : protocolLink(from, event, "prompted"),
        );
    }
  }
  return sleeps;
}

/** A person's decision, or the news that the wait is named after. */
function isAwaited({ kind, name, details }: Event, wait: Event): boolean {
  if (kind === "world") return name === wait.name;
  const decision = details?.approval?.decision;
  return wait.details?.wait?.for === "human" && (decision === "approved" || decision === "rejected");
}
