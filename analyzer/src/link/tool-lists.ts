import type { Json } from "@headwater/model";
import type { Stream } from "../common/flow.ts";
import { UndoableSet } from "../common/undo.ts";
import type { Event } from "../read/event.ts";

/** Has `learn` add to `found` from each list of tools that a model was offered. Later passes take that as given. */
export function readToolLists(events: Stream<Event>, found: Iterable<unknown>[], learn: (tools: Json) => void): void {
  const seen = new UndoableSet<Json>();
  events.each(({ toolDefinitions }) => {
    if (toolDefinitions === undefined || seen.has(toolDefinitions)) return;
    seen.add(toolDefinitions);
    learn(toolDefinitions);
  }, found);
  events.relyOn(() => found.map((part) => [...part]));
}
