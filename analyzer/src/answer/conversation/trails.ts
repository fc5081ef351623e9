import { append, type Trail } from "@headwater/model";
import type { Run } from "../../link/run.ts";
import type { Holding } from "../../link/values/holdings.ts";
import { isInDoubt, type Use } from "../../link/values/use.ts";
import { type Event, ids } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";

const MOST_USERS = 200;

export interface Trails {
  byId: Map<string, Trail>;
  /** For each step, the values that it used, and the places from which others took theirs. */
  used: Map<Event, { trail: string; use: Use }[]>;
  held: Map<Event, { trail: string; holding: Holding }[]>;
}

/** Joins the uses of one value that have the same origin. */
export function trailsOf(run: Run): Trails {
  const trails: Trails = { byId: new Map(), used: new Map(), held: new Map() };
  for (const event of run.steps) {
    if (repliesNext(run, event)) continue;
    const counted = new Set<string>();
    for (const use of run.uses[event.index]) {
      if (use.grounding === "trivial" || use.value.type === "passage") continue;
      const { grounding, derivation, origin: holding } = use;
      const possible = isInDoubt(use) ? use.alsoFrom : undefined;
      const alternatives = possible?.map((place) => place.event.id);
      const origin = possible ? undefined : (holding?.event ?? event.requestedBy ?? event).id;
      const id = `${origin ?? `${alternatives}?`} ${use.value.text}`;
      const trail = trails.byId.get(id) ?? {
        value: use.value.text.replace(/^--/, ""),
        grounding,
        origin,
        alternatives,
        derivation: derivation && { expression: derivation.expression, origins: ids(derivation.origins) },
        usedBy: [],
        uses: 0,
      };
      for (const place of trail.uses > 0 ? [] : (possible ?? (holding ? [holding] : [])))
        append(trails.held, place.event, { trail: id, holding: place });
      trails.byId.set(id, trail);
      append(trails.used, event, { trail: id, use });
      if (!counted.has(id) && trail.uses++ < MOST_USERS) trail.usedBy.push(event.id);
      counted.add(id);
    }
  }
  return trails;
}

export function repliesNext({ steps }: Run, { kind, step = 0, output }: Event): boolean {
  const next = steps.at(step);
  return kind === "model" && next?.kind === "output" && !!output && textOf(next.output) === textOf(output);
}
