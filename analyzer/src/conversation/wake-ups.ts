import { type Event, isAction, isRequest } from "../events/event.ts";
import { inferredLink, type Link, protocolLink } from "../graph/link.ts";

/** A wait, and what ended it: its own end, or for one that outlived its process, the next resume. */
export interface Sleep {
  wait: Event;
  resume?: Event;
  /** Undefined while it still sleeps. */
  wokeAt?: bigint;
}

/** Pairs waits with their wake-ups, and links each wake-up to the work that it set off. */
export function readWakeUps(events: Event[], links: Link[]): Sleep[] {
  const sleeps: Sleep[] = [];
  let open: Sleep[] = [];
  let wakeUp: Event | undefined;
  let hasAsked = false;
  for (const event of events) {
    if (event.kind === "wait") {
      const sleep = { wait: event, wokeAt: event.status === "waiting" ? undefined : event.end };
      sleeps.push(sleep);
      if (sleep.wokeAt === undefined) open.push(sleep);
    } else if (event.kind === "resume") {
      for (const sleep of open) {
        Object.assign(sleep, { resume: event, wokeAt: event.start });
        sleep.wait.status = "ok";
        links.push({ ...protocolLink(sleep.wait, event, "lineage"), relation: "resumes" });
      }
      open = [];
    }

    // News from outside sets work off only if the agent was idle, or has just woken.
    if (event.kind === "resume" || event.kind === "wait" || (event.kind === "world" && !hasAsked))
      [wakeUp, hasAsked] = [event, false];
    else if (isRequest(event)) [wakeUp, hasAsked] = [undefined, true];
    else if (event.kind === "model" || isAction(event)) {
      hasAsked = true;
      if (!wakeUp || event.delegation) continue;
      event.wakeUp = wakeUp;
      if (event.kind === "model")
        links.push(
          wakeUp.kind === "world"
            ? inferredLink(wakeUp, event, "prompted", 0.7)
            : protocolLink(wakeUp, event, "prompted"),
        );
    }
  }
  return sleeps;
}
