import { type Gap, plural } from "@headwater/model";
import { currentPass } from "../common/flow.ts";
import { UndoableMap, UndoableSet } from "../common/undo.ts";
import { type Event, ids, survivorOf } from "./event.ts";

/** Gathers what the trace lacks: one gap for each distinct message, with the events that it concerns. */
export class Gaps {
  private readonly found = new UndoableMap<string, { kind: Gap["kind"]; pass: number; events: Set<Event> }>();

  /** `{n}` in the message stands for the number of events. A gap with no event concerns the whole run. */
  add(kind: Gap["kind"], message: string, ...events: Event[]): void {
    if (!this.found.has(message)) this.found.set(message, { kind, pass: currentPass(), events: new UndoableSet() });
    for (const event of events) this.found.get(message)?.events.add(event);
  }

  get size(): number {
    return this.found.size;
  }

  has(kind: Gap["kind"]): boolean {
    return [...this.found.values()].some((gap) => gap.kind === kind);
  }

  /** In the order of the passes that found them. */
  all(): { kind: Gap["kind"]; message: string; events: Set<Event> }[] {
    return [...this.found]
      .sort(([, a], [, b]) => a.pass - b.pass)
      .map(([message, { kind, events }]) => ({ kind, message, events }));
  }

  /** As answers give them: all, or those that bear on the events that pass `concerns`. */
  list(concerns: (event: Event) => boolean = () => true): Gap[] {
    return this.all().flatMap(({ kind, message, events: all }) => {
      const events = [...all].filter((event) => concerns(survivorOf(event)));
      if (events.length === 0 && all.size > 0) return [];
      return { kind, message: counted(message, events.length), events: ids(events) };
    });
  }

  /** The events whose own record has a gap. */
  events(): Set<Event> {
    return new Set(this.all().flatMap((gap) => [...gap.events]));
  }
}

export const counted = (message: string, events: number): string => message.replace("{n}", plural(events, "event"));
