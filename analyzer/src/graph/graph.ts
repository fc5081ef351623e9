import { EdgeKind } from "@headwater/model";
import type { Event } from "../events/event.ts";
import { isStrong, type Link } from "./link.ts";

export type Direction = "causes" | "impact";

/** A run's links, indexed both ways in two flat arrays. Events must carry their `index`. */
export class Graph {
  private readonly incoming: Adjacency;
  private readonly outgoing: Adjacency;

  /** Of links of one kind between the same events, the first stands. */
  constructor(size: number, all: Link[]) {
    const links = distinctLinks(size, all);
    this.incoming = new Adjacency(size, links, (link) => link.to.index);
    this.outgoing = new Adjacency(size, links, (link) => link.from.index);
  }

  /** Ordered by their consequences. */
  get links(): Link[] {
    return this.incoming.links;
  }

  into(event: Event): Link[] {
    return this.incoming.of(event.index);
  }

  outOf(event: Event): Link[] {
    return this.outgoing.of(event.index);
  }

  /** Everything reachable from `starts`, nearest first, each with the link by which it was first reached. */
  walk(starts: Iterable<Event>, direction: Direction, follows = isStrong): Map<Event, Link | undefined> {
    const reached = new Map<Event, Link | undefined>();
    for (const start of starts) reached.set(start, undefined);
    for (const event of reached.keys()) {
      for (const link of direction === "causes" ? this.into(event) : this.outOf(event)) {
        const next = direction === "causes" ? link.from : link.to;
        if (!reached.has(next) && follows(link)) reached.set(next, link);
      }
    }
    return reached;
  }
}

function distinctLinks(size: number, links: Link[]): Link[] {
  const repeats = new Set<Link>();
  // For each cause: the consequence that it was last seen with, and a bit for each kind of link between the two.
  const lastTo = new Int32Array(size).fill(-1);
  const kinds = new Int32Array(size);
  for (const link of new Adjacency(size, links, ({ to }) => to.index).links) {
    const from = link.from.index;
    const kind = 1 << EdgeKind.options.indexOf(link.kind);
    if (lastTo[from] !== link.to.index) kinds[from] = 0;
    if (kinds[from] & kind) repeats.add(link);
    lastTo[from] = link.to.index;
    kinds[from] |= kind;
  }
  return repeats.size === 0 ? links : links.filter((link) => !repeats.has(link));
}

class Adjacency {
  readonly links: Link[];
  private readonly offsets: Uint32Array;

  constructor(size: number, links: Link[], indexOf: (link: Link) => number) {
    this.offsets = new Uint32Array(size + 1);
    for (const link of links) this.offsets[indexOf(link) + 1]++;
    for (let index = 0; index < size; index++) this.offsets[index + 1] += this.offsets[index];
    const free = this.offsets.slice();
    this.links = links.slice();
    for (const link of links) this.links[free[indexOf(link)]++] = link;
  }

  of(index: number): Link[] {
    return this.links.slice(this.offsets[index], this.offsets[index + 1]);
  }
}
