import type { Stream } from "../../common/flow.ts";
import { UndoableMap } from "../../common/undo.ts";
import { type Event, isFromSdk } from "../event.ts";
import { CLOCK_TOLERANCE } from "./record-gaps.ts";
import { argumentsAgree } from "./same-arguments.ts";

/** How many calls of one name that are running at once are tried as a twin. */
const MAX_RUNNING = 64;

/**
 * An instrumentation that works by callbacks never makes its span the current one. So when our SDK wraps the same
 * tool, the two spans lie side by side, and share only the name, the time and the arguments.
 */
export function findWrappedTools(events: Stream<Event>, found: (framework: Event, ours: Event) => void): void {
  const running = new UndoableMap<string, Event[]>();
  const keyOf = ({ span, name }: Event, ours: boolean): string => `${span.traceId} ${ours} ${name}`;
  events.each((event) => {
    const ours = isFromSdk(event);
    const isPaired = ours && event.folded?.some((span) => !isFromSdk({ span }));
    if (event.kind !== "tool" || event.foldedInto || isPaired) return;
    const others = (running.get(keyOf(event, !ours)) ?? [])
      .slice(-MAX_RUNNING)
      .filter((other) => other.end + CLOCK_TOLERANCE > event.start);
    const at = others.findIndex((other) => argumentsAgree(other.input, event.input));
    const [twin] = at < 0 ? [] : others.splice(at, 1);
    running.set(keyOf(event, !ours), others);
    if (!twin) running.append(keyOf(event, ours), event);
    else if (ours) found(twin, event);
    else found(event, twin);
  });
}
