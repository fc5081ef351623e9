import { ATTR, EdgeKind, Relation } from "@headwater/model";
import type { Event } from "../event.ts";
import type { Gaps } from "../gaps.ts";
import { type Link, newLink } from "../link.ts";
import { spanKey } from "./distinct-spans.ts";

/** A span link sits on the consequence and points at the cause. */
export function declaredLinks(bySpan: Map<string, Event>, gaps: Gaps): Link[] {
  const links: Link[] = [];
  for (const to of new Set([...bySpan.values()].filter(({ span }) => span.links.length > 0))) {
    for (const { traceId, spanId, attributes } of to.span.links) {
      const from = bySpan.get(spanKey(traceId, spanId));
      if (from) {
        const kind = EdgeKind.safeParse(attributes[ATTR.edgeKind]).data ?? "declared";
        const relation = Relation.safeParse(attributes[ATTR.edgeRelation]).data;
        links.push({ ...newLink(from, to, kind, "declared", 1), relation });
      } else if (attributes[ATTR.edgeKind] !== undefined || traceId === to.span.traceId) {
        gaps.add("missing-cause", "A declared cause of {n} is not among this run's records.", to);
      }
    }
  }
  return links;
}
