import { ATTR, EdgeKind, Relation, type TraceRecord } from "@headwater/model";
import { greatest } from "../../common/numbers.ts";
import { addEdge } from "../edge.ts";
import type { Event } from "../event.ts";
import type { Gaps } from "../gaps.ts";
import { spanKey } from "./distinct-spans.ts";
import type { ReadEvents } from "./read-events.ts";

/** A span link sits on the consequence and points at the cause. */
export function linkDeclared({ events, eventOf }: ReadEvents, gaps: Gaps): void {
  const linksOf = ({ span, inferred }: Event): TraceRecord["links"] => (inferred?.includes("event") ? [] : span.links);
  const causeOf = ({ traceId, spanId }: TraceRecord["links"][number]): Event | undefined =>
    eventOf(spanKey(traceId, spanId));
  const link = (to: Event): void => {
    for (const declared of linksOf(to)) {
      const { traceId, attributes } = declared;
      const from = causeOf(declared);
      if (from) {
        const kind = EdgeKind.safeParse(attributes[ATTR.edgeKind]).data ?? "declared";
        const relation = Relation.safeParse(attributes[ATTR.edgeRelation]).data;
        addEdge(from, to, kind, { basis: "declared", relation });
      } else if (attributes[ATTR.edgeKind] !== undefined || traceId === to.span.traceId) {
        gaps.add("missing-cause", "A declared cause of {n} is not among this run's records.", to);
      }
    }
  };
  events.inBatches((batch) => batch.forEach(link), {
    tiedTo: (event) => greatest(linksOf(event).map((declared) => causeOf(declared)?.ordinal ?? 0)),
  });
}
