import { flatMap } from "../../common/collections.ts";
import { type Event, markInferred } from "../event.ts";

/** Some tracers mark only model calls. There, a plain span that bears the name of a tool that was asked for ran it. */
export function findUnmarkedTools(events: Event[]): void {
  if (!events.some(({ kind }) => kind === "other")) return;
  const keyOf = ({ span }: Event, name: string): string => `${span.traceId} ${name}`;
  const marked = new Set(flatMap(events, (event) => (event.kind === "tool" ? keyOf(event, event.name) : [])));
  const unanswered = new Map<string, number>();
  for (const event of events) {
    for (const { name } of (event.kind === "model" && event.reply?.calls) || []) {
      const key = keyOf(event, name);
      if (!marked.has(key)) unanswered.set(key, (unanswered.get(key) ?? 0) + 1);
    }
    if (event.kind !== "other" || unanswered.size === 0) continue;
    const calls = unanswered.get(keyOf(event, event.name));
    if (!calls || event.parent?.name === event.name) continue;
    unanswered.set(keyOf(event, event.name), calls - 1);
    event.kind = "tool";
    markInferred(event, "kind");
  }
}
