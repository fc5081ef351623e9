import { push, UndoableMap } from "../../common/undo.ts";
import type { Survey } from "../../link/surveys.ts";
import { type Event, hasRealTime, isAction, isRequest } from "../../read/event.ts";

/** Runs of two or more calls with the same input and result, that no pause, effect or word from a person divides. */
export function streaksOfSameCalls(pauseNanos: bigint): Survey<Event[][]> {
  return (events, { alike }) => {
    const streaks: Event[][] = [];
    const open = new UndoableMap<Event, Event[]>();
    const now = { dividedAt: -1 };
    events.each((event) => {
      if (!event.step) return;
      const isPause = event.kind === "wait" || event.kind === "resume" || /^(?:sleep|wait)/i.test(event.name);
      if (isPause || isRequest(event) || (event.effect && event.status === "ok")) now.dividedAt = event.index;
      const first = alike[event.index];
      if (isPause || !isAction(event) || event.input === undefined || first === event) return;
      const streak = open.get(first) ?? [first];
      const last = streak[streak.length - 1];
      const goesOn =
        isAction(last) && last.index >= now.dividedAt && !(hasRealTime(event) && event.start - last.end >= pauseNanos);
      open.set(first, goesOn ? streak : [event]);
      if (goesOn) push(streak, event);
      if (goesOn && streak.length === 2) push(streaks, streak);
    }, now);
    return streaks;
  };
}
