import type { Slice, SliceQuery } from "@headwater/model";
import type { Event } from "../events/event.ts";
import { findEvent } from "../events/find-event.ts";
import { toRunEvent } from "../events/to-run-event.ts";
import { isStrong, toEdge } from "../graph/link.ts";
import type { Run } from "../run.ts";
import { causalSlice, passes } from "./causal-slice.ts";
import { qualifiers } from "./sufficiency.ts";

export function slice(run: Run, query: SliceQuery): Slice {
  const [causes, impact] = [query.causes, query.impact].map((reference) =>
    reference === undefined ? undefined : findEvent(run, reference),
  );
  const { events: selected, follows } = causalSlice(run.graph, causes, impact, query);
  const members = new Set([...selected, ...qualifiers(run.graph, selected)]);
  const events = [...members].sort((a, b) => a.index - b.index);
  const membership = (event: Event): Slice["events"][number]["membership"] =>
    event === causes || event === impact ? "target" : selected.has(event) ? "selected" : "context";
  const last = events.at(-1)?.index ?? 0;
  return {
    query: { ...query, causes: causes?.id, impact: impact?.id },
    events: events.map((event) => ({ ...toRunEvent(event), membership: membership(event) })),
    edges: events
      .flatMap((event) => run.graph.into(event))
      .filter((link) => members.has(link.from) && (follows(link) || (isStrong(link) && passes(link, query))))
      .map(toEdge),
    runSteps: run.steps.length,
    // A gap outside the slice matters too: it may hide the very edge that would have brought its event in.
    gaps: run.gaps.list((event) => (causes ? event.index <= last : event.index >= (impact?.index ?? 0))),
  };
}
