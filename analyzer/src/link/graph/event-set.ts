import type { Event } from "../../read/event.ts";

/** A set that may hold much of a run, whose events have their `index`. It is several times quicker than a `Set`. */
export class EventSet {
  private readonly members: Uint8Array;

  constructor(size: number) {
    this.members = new Uint8Array(size);
  }

  has(event: Event): boolean {
    return this.members[event.index] === 1;
  }

  add(event: Event): void {
    this.members[event.index] = 1;
  }
}
