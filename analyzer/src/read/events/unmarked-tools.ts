import { amend, Expected, type Stream } from "../../common/flow.ts";
import { UndoableMap, UndoableSet } from "../../common/undo.ts";
import { type Event, markInferred } from "../event.ts";

/** Some tracers mark only model calls. There, a plain span that bears the name of a tool that was asked for ran it. */
export function findUnmarkedTools(events: Stream<Event>): void {
  if (!events.mayHave(({ kind }) => kind === "other")) return;
  const keyOf = ({ span }: Event, name: string): string => `${span.traceId} ${name}`;
  const marked = new UndoableSet<string>();
  const expected = new Expected();
  events.each((event) => {
    const key = keyOf(event, event.name);
    if (event.kind === "other" && !marked.has(key)) expected.add(key, event);
    if (event.kind !== "tool") return;
    marked.add(key);
    expected.arrive(key);
  });

  const unanswered = new UndoableMap<string, number>();
  events.each((event) => {
    for (const { name } of (event.kind === "model" && event.reply?.calls) || []) {
      const key = keyOf(event, name);
      unanswered.set(key, (unanswered.get(key) ?? 0) + 1);
    }
    if (event.kind !== "other") return;
    const key = keyOf(event, event.name);
    const calls = unanswered.get(key);
    if (!calls || marked.has(key) || event.parent?.name === event.name) return;
    unanswered.set(key, calls - 1);
    amend(event, { kind: "tool" });
    markInferred(event, "kind");
  });
}
