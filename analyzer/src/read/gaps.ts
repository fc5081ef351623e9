import { type Gap, plural } from "@headwater/model";
import { type Event, ids } from "./event.ts";

/** Gathers what the trace lacks: one gap for each distinct message, with the events that it concerns. */
export class Gaps {
  private readonly found = new Map<string, { kind: Gap["kind"]; events: Set<Event> }>();

  /** `{n}` in the message stands for the number of events. A gap with no event concerns the whole run. */
  add(kind: Gap["kind"], message: string, ...events: Event[]): void {
    const gap = this.found.get(message) ?? { kind, events: new Set() };
    this.found.set(message, gap);
    for (const event of events) gap.events.add(event);
  }

  has(kind: Gap["kind"]): boolean {
    return [...this.found.values()].some((gap) => gap.kind === kind);
  }

  /** All of them, or those that bear on the events that pass `concerns`. */
  list(concerns: (event: Event) => boolean = () => true): Gap[] {
    return [...this.found].flatMap(([message, gap]) => {
      const events = [...gap.events].filter(concerns);
      if (events.length === 0 && gap.events.size > 0) return [];
      return { kind: gap.kind, message: message.replace("{n}", plural(events.length, "event")), events: ids(events) };
    });
  }

  /** The events whose own record has a gap. */
  events(): Set<Event> {
    return new Set([...this.found.values()].flatMap((gap) => [...gap.events]));
  }
}
