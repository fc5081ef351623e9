import type { Horizon } from "@headwater/model";
import { compare } from "../../common/collections.ts";
import { rounded } from "../../common/numbers.ts";
import type { Run } from "../../link/run.ts";
import { type Event, extentOf, hasRealTime, isAction, isRequest } from "../../read/event.ts";

/**
 * Execution is the time that some model call or action ran. Interaction is the rest of the time in which a person had
 * the turn. Waiting is all that remains.
 */
export function timeSplit({ steps, sleeps }: Run): Horizon["time"] {
  const timed = steps.filter(hasRealTime).filter((event) => event.kind !== "outcome");
  if (timed.length === 0) return null;
  const working: Span[] = timed.filter((event) => event.kind === "model" || isAction(event));
  const withPeople: Span[] = timed.filter((event) => event.kind === "approval");
  timed.forEach((event, at) => {
    if (isRequest(event) && at > 0) withPeople.push({ start: timed[at - 1].end, end: event.start });
  });
  for (const { wait, wokeAt } of sleeps)
    if (wait.details?.wait?.for === "human" && wokeAt) withPeople.push({ start: wait.start, end: wokeAt });
  const [start, end] = extentOf(timed);
  const whole = coveredMs([{ start, end }]);
  const executionMs = coveredMs(working);
  const occupied = coveredMs(working.concat(withPeople));
  return {
    interactionMs: rounded(occupied - executionMs),
    executionMs,
    waitingMs: rounded(Math.max(0, whole - occupied)),
  };
}

type Span = Pick<Event, "start" | "end">;

function coveredMs(spans: Span[]): number {
  let total = 0n;
  let reached = 0n;
  for (const { start, end } of spans.toSorted((a, b) => compare(a.start, b.start))) {
    if (end <= reached || end <= start) continue;
    total += end - (start > reached ? start : reached);
    reached = end;
  }
  return rounded(Number(total) / 1e6);
}
