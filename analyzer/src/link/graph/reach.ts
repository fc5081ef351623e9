import type { Event } from "../../read/event.ts";
import type { Link } from "../../read/link.ts";

/** The events that a walk has reached. */
export class Reach {
  /** Nearest first. */
  readonly events: Event[] = [];
  /** By event index. Null for one that the walk started from. */
  private readonly links: (Link | null | undefined)[];

  /** `size` is the number of events in the run. */
  constructor(size: number) {
    this.links = new Array(size);
  }

  has(event: Event): boolean {
    return this.links[event.index] !== undefined;
  }

  /** The link by which it was first reached. */
  linkTo(event: Event): Link | undefined {
    return this.links[event.index] ?? undefined;
  }

  /** Does nothing if it was reached before. */
  add(event: Event, by: Link | null = null): void {
    if (this.has(event)) return;
    this.links[event.index] = by;
    this.events.push(event);
  }
}
