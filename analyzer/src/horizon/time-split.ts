import type { Horizon } from "@headwater/model";
import { compare } from "../collections.ts";
import { type Event, extentOf, hasRealTime, isAction, isRequest } from "../events/event.ts";
import { rounded } from "../numbers.ts";
import type { Run } from "../run.ts";

/**
 * Execution is the time that some model call or action ran. Interaction is the rest of the time in which a person had
 * the turn. Waiting is all that remains.
 */
export function timeSplit({ steps, sleeps }: Run): Horizon["time"] {
  const timed = steps.filter(hasRealTime).filter((event) => event.kind !== "outcome");
  if (timed.length === 0) return null;
  const spanOf = ({ start, end }: Event): Span => [start, end];
  const working = timed.filter((event) => event.kind === "model" || isAction(event)).map(spanOf);
  const withPeople: Span[] = [
    ...timed.filter((event) => event.kind === "approval").map(spanOf),
    ...timed.flatMap((event, at): Span[] => (isRequest(event) && at > 0 ? [[timed[at - 1].end, event.start]] : [])),
    ...sleeps.flatMap(({ wait, wokeAt }): Span[] =>
      wait.details?.wait?.for === "human" && wokeAt ? [[wait.start, wokeAt]] : [],
    ),
  ];
  const whole = coveredMs([extentOf(timed)]);
  const executionMs = coveredMs(working);
  const occupied = coveredMs([...working, ...withPeople]);
  return {
    interactionMs: rounded(occupied - executionMs),
    executionMs,
    waitingMs: rounded(Math.max(0, whole - occupied)),
  };
}

type Span = [start: bigint, end: bigint];

function coveredMs(spans: Span[]): number {
  let total = 0n;
  let reached = 0n;
  for (const [start, end] of spans.toSorted((a, b) => compare(a[0], b[0]))) {
    if (end <= reached || end <= start) continue;
    total += end - (start > reached ? start : reached);
    reached = end;
  }
  return rounded(Number(total) / 1e6);
}
