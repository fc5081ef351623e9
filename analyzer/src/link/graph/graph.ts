import { EdgeKind } from "@headwater/model";
import { Groups } from "../../common/groups.ts";
import type { Event } from "../../read/event.ts";
import { isStrong, type Link } from "../../read/link.ts";
import { Reach } from "./reach.ts";

export type Direction = "causes" | "impact";

/** A run's links, indexed both ways. Events must carry their `index`. */
export class Graph {
  private readonly incoming: Groups<Link>;
  private readonly outgoing: Groups<Link>;

  /** Of links of one kind between the same events, the first stands. */
  constructor(size: number, all: Link[]) {
    const incoming = new Groups(size, all, (link) => link.to.index);
    const repeats = repeatsAmong(size, incoming.all);
    const links = repeats.size === 0 ? all : all.filter((link) => !repeats.has(link));
    this.incoming = links === all ? incoming : new Groups(size, links, (link) => link.to.index);
    this.outgoing = new Groups(size, links, (link) => link.from.index);
  }

  /** Ordered by their consequences. */
  get links(): Link[] {
    return this.incoming.all;
  }

  /** By event index: where the links into it start in `links`, and so where those into the one before it end. */
  get offsets(): number[] {
    return this.incoming.offsets;
  }

  into(event: Event): Link[] {
    return this.incoming.of(event.index);
  }

  outOf(event: Event): Link[] {
    return this.outgoing.of(event.index);
  }

  /** Everything reachable from `starts`. */
  walk(starts: Event[], direction: Direction, follows = isStrong): Reach {
    const { all, offsets } = direction === "causes" ? this.incoming : this.outgoing;
    const reach = new Reach(offsets.length - 1);
    for (const start of starts) reach.add(start);
    for (let place = 0; place < reach.events.length; place++) {
      const { index } = reach.events[place];
      for (let at = offsets[index]; at < offsets[index + 1]; at++) {
        const link = all[at];
        if (follows(link)) reach.add(direction === "causes" ? link.from : link.to, link);
      }
    }
    return reach;
  }
}

function repeatsAmong(size: number, byConsequence: Link[]): Set<Link> {
  const repeats = new Set<Link>();
  // For each cause: the consequence that it was last seen with, and a bit for each kind of link between the two.
  const lastTo = new Array<number>(size).fill(-1);
  const kinds = new Array<number>(size).fill(0);
  for (const link of byConsequence) {
    const from = link.from.index;
    const kind = 1 << EdgeKind.options.indexOf(link.kind);
    if (lastTo[from] !== link.to.index) kinds[from] = 0;
    if (kinds[from] & kind) repeats.add(link);
    lastTo[from] = link.to.index;
    kinds[from] |= kind;
  }
  return repeats;
}
