import type { Stream } from "../../common/flow.ts";
import { UndoableMap, UndoableSet, willChange } from "../../common/undo.ts";
import { addEdge } from "../../read/edge.ts";
import { ancestorOf, type Event } from "../../read/event.ts";

/** Links the last writer of each file or record to those that read it. A write that was refused wrote nothing. */
export function linkResources(events: Stream<Event>): void {
  const writers = new ResourceMap<Event>();
  const parents = new UndoableSet<Event | undefined>();
  events.each((event) => {
    if (event.delegation) parents.add(event.parent);
    for (const { id } of event.reads ?? []) {
      const writer = writers.get(id);
      if (!writer || (event.delegation && parents.has(writer) && ancestorOf(event, (above) => above === writer)))
        continue;
      const guessed = [writer, event].some(({ inferred }) => inferred?.includes("resources"));
      addEdge(writer, event, "resource", {
        ...(guessed ? { confidence: 0.85 } : { basis: "declared" }),
        evidence: [{ value: id }],
      });
    }
    if (event.status !== "error") for (const { id } of event.writes ?? []) writers.set(id, event);
  });
}

/** A map by resource id, in which a relative path and the absolute one find each other, as do a row and its table. */
export class ResourceMap<T> {
  private readonly byName = new UndoableMap<string, Map<string, T>>();

  set(id: string, value: T): void {
    const sameName = this.byName.get(baseName(id)) ?? new Map<string, T>();
    this.byName.set(baseName(id), sameName);
    willChange(sameName).delete(id);
    sameName.set(id, value);
  }

  /** The value set last under any spelling of `id`. */
  get(id: string): T | undefined {
    const sameName = this.byName.size === 0 ? undefined : this.byName.get(baseName(id));
    if (!sameName || sameName.size > MAX_NAMESAKES) return sameName?.get(id) ?? sameName?.get(baseName(id));
    return [...sameName].findLast(([other]) => other === id || covers(id, other) || covers(other, id))?.[1];
  }
}

/** Among this many files of one name, a relative path says too little. */
const MAX_NAMESAKES = 32;

function baseName(id: string): string {
  if (id.startsWith("table:")) return id.split("#")[0];
  return id.startsWith("file:") ? id.slice(Math.max(id.lastIndexOf("/") + 1, 5)) : id;
}

function covers(vague: string, exact: string): boolean {
  if (vague.startsWith("table:")) return exact.startsWith(`${vague}#`);
  return exact.startsWith("file:/") && exact.endsWith(`/${vague.slice(5)}`);
}
