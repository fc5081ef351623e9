import { EdgeKind } from "@headwater/model";
import type { Event } from "../events/event.ts";
import { Groups } from "../groups.ts";
import { isStrong, type Link } from "./link.ts";

export type Direction = "causes" | "impact";

/** A run's links, indexed both ways. Events must carry their `index`. */
export class Graph {
  private readonly incoming: Groups<Link>;
  private readonly outgoing: Groups<Link>;

  /** Of links of one kind between the same events, the first stands. */
  constructor(size: number, all: Link[]) {
    const links = distinctLinks(size, all);
    this.incoming = new Groups(size, links, (link) => link.to.index);
    this.outgoing = new Groups(size, links, (link) => link.from.index);
  }

  /** Ordered by their consequences. */
  get links(): Link[] {
    return this.incoming.all;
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
  for (const link of new Groups(size, links, ({ to }) => to.index).all) {
    const from = link.from.index;
    const kind = 1 << EdgeKind.options.indexOf(link.kind);
    if (lastTo[from] !== link.to.index) kinds[from] = 0;
    if (kinds[from] & kind) repeats.add(link);
    lastTo[from] = link.to.index;
    kinds[from] |= kind;
  }
  return repeats.size === 0 ? links : links.filter((link) => !repeats.has(link));
}
