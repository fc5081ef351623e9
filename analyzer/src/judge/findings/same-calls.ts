import type { Run } from "../../link/run.ts";
import { type Event, hasRealTime, isAction, isRequest } from "../../read/event.ts";

/** Runs of calls with the same input and the same result, that no pause, effect or word from a person divides. */
export function streaksOfSameCalls({ steps, alike }: Run, pauseNanos: bigint): Event[][] {
  // A call that is like no other makes no streak worth telling.
  if (steps.every((event) => alike[event.index] === event)) return [];
  const streaks: Event[][] = [];
  const open = new Map<Event, Event[]>();
  for (const event of steps) {
    const isPause = event.kind === "wait" || event.kind === "resume" || /^(?:sleep|wait)/i.test(event.name);
    if (isPause || isRequest(event) || (event.effect && event.status === "ok")) open.clear();
    if (isPause || !isAction(event) || event.input === undefined) continue;
    const call = alike[event.index];
    const streak = open.get(call);
    const last = streak?.at(-1);
    if (streak && last && !(hasRealTime(event) && event.start - last.end >= pauseNanos)) streak.push(event);
    else open.set(call, streaks[streaks.push([event]) - 1]);
  }
  return streaks;
}
