import type { Edge } from "../../read/edge.ts";
import type { Event } from "../../read/event.ts";

/** The events that a walk has reached. */
export class Reach {
  /** Nearest first. */
  readonly events: Event[] = [];
  /** By event index. Null for one that the walk started from. */
  private readonly edges: (Edge | null | undefined)[];

  /** `size` is the number of events in the run. */
  constructor(size: number) {
    this.edges = new Array(size);
  }

  has(event: Event): boolean {
    return this.edges[event.index] !== undefined;
  }

  /** The link by which it was first reached. */
  linkTo(event: Event): Edge | undefined {
    return this.edges[event.index] ?? undefined;
  }

  /** Does nothing if it was reached before. */
  add(event: Event, by: Edge | null = null): void {
    if (this.has(event)) return;
    this.edges[event.index] = by;
    this.events.push(event);
  }
}
