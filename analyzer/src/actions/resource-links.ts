import { ancestorOf, type Event } from "../events/event.ts";
import { inferredLink, type Link } from "../graph/link.ts";

/** Links the last writer of each file or record to those that read it. A write that was refused wrote nothing. */
export function linkResources(events: Event[], links: Link[]): void {
  const writers = new ResourceMap<Event>();
  for (const event of events) {
    for (const { id } of event.reads ?? []) {
      const writer = writers.get(id);
      if (!writer || (event.delegation && ancestorOf(event, (above) => above === writer))) continue;
      const guessed = [writer, event].some(({ inferred }) => inferred?.includes("resources"));
      const link = inferredLink(writer, event, "resource", 0.85);
      links.push({ ...link, ...(guessed ? {} : { basis: "declared", confidence: 1 }), evidence: [{ value: id }] });
    }
    if (event.status !== "error") for (const { id } of event.writes ?? []) writers.set(id, event);
  }
}

/** A map by resource id, in which a relative path also finds the absolute one that ends with it, and the reverse. */
export class ResourceMap<T> {
  private readonly byName = new Map<string, Map<string, T>>();

  set(id: string, value: T): void {
    const sameName = this.byName.get(baseName(id)) ?? new Map<string, T>();
    this.byName.set(baseName(id), sameName);
    sameName.delete(id);
    sameName.set(id, value);
  }

  /** The value set last under any spelling of `id`. */
  get(id: string): T | undefined {
    const sameName = this.byName.get(baseName(id));
    if (!sameName || sameName.size > MAX_NAMESAKES) return sameName?.get(id);
    return [...sameName].findLast(([other]) => other === id || endsWithPath(id, other) || endsWithPath(other, id))?.[1];
  }
}

/** Among this many files of one name, a relative path says too little. */
const MAX_NAMESAKES = 32;

function baseName(id: string): string {
  return id.startsWith("file:") ? id.slice(Math.max(id.lastIndexOf("/") + 1, 5)) : id;
}

function endsWithPath(absolute: string, relative: string): boolean {
  return absolute.startsWith("file:/") && absolute.endsWith(`/${relative.slice(5)}`);
}
