import { cutText, type Evidence, oneLine } from "@headwater/model";
import type { Stream } from "../../common/flow.ts";
import { rounded } from "../../common/numbers.ts";
import { addEdge, type Edge } from "../../read/edge.ts";
import type { Event } from "../../read/event.ts";
import type { Holding } from "./holdings.ts";
import type { Spot } from "./mentions.ts";
import { isInDoubt, type Use } from "./use.ts";

const MAX_EVIDENCE = 4;
/** The confidence that a value was meant to be the one that it contradicts. */
const CONTRADICTED = 0.6;

/** One link for each pair of events between which values passed. */
export function linkValues(events: Stream<Event>, uses: Use[][]): void {
  const linkFrom = new Map<Event, Edge>();
  const connect = (from: Event, to: Event, use: Use, holding?: Holding): void => {
    if (from.index >= to.index || from === to.requestedBy) return;
    const evidence = linkFrom.get(from)?.evidence;
    if (!evidence)
      linkFrom.set(
        from,
        addEdge(from, to, "value", {
          confidence: rounded(use.confidence || CONTRADICTED, 2),
          evidence: [evidenceOf(use, holding)],
        }),
      );
    else if (evidence.length < MAX_EVIDENCE) evidence.push(evidenceOf(use, holding));
  };

  events.each((to) => {
    if (linkFrom.size > 0) linkFrom.clear();
    const sourced = uses[to.index].filter(
      ({ origin, alsoFrom, derivation, contradicts }) => origin ?? alsoFrom ?? derivation ?? contradicts,
    );
    if (sourced.length > 1) sourced.sort((a, b) => b.confidence - a.confidence);
    for (const use of sourced) {
      const { origin, alsoFrom, derivation } = use;
      // A value worked out in an earlier call's arguments owes nothing to that call: it rests on its operands.
      if (!(derivation && origin?.path !== "")) {
        if (origin) connect(origin.event, to, use, origin);
        if (alsoFrom) for (const holding of alsoFrom) connect(holding.event, to, use, holding);
      }
      if (derivation) for (const operand of derivation.origins) connect(operand, to, use);
      if (use.contradicts && use.contradicts.event !== origin?.event) connect(use.contradicts.event, to, use);
    }
  });
}

function evidenceOf(use: Use, origin: Holding | undefined): Evidence {
  const { value, path, derivation, alternatives } = use;
  const text =
    value.type === "passage" && origin
      ? `${origin.text.slice(origin.start, origin.end)}…`
      : value.text.replace(/^--/, "");
  return {
    value: oneLine(text, 120),
    fromPath: origin?.path,
    toPath: path,
    excerpt: origin ? excerptOf(origin) : (derivation?.expression ?? use.contradicts?.excerpt),
    oneOf: isInDoubt(use) ? alternatives?.length : undefined,
  };
}

export function excerptOf({ text, key, start, end }: Spot): string {
  if (key !== "" && end - start === text.length) return oneLine(`${key}: ${text}`, 160);
  const from = cutText(text, Math.max(0, start - 40)).length;
  return `${from > 0 ? "…" : ""}${oneLine(text.slice(from, end + 200), Math.min(end - from + 40, 200))}`;
}
