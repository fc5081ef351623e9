import { cutText, type Evidence, oneLine } from "@headwater/model";
import { rounded } from "../../common/numbers.ts";
import type { Event } from "../../read/event.ts";
import { inferredLink, type Link } from "../../read/link.ts";
import type { Holding } from "./holdings.ts";
import type { Use } from "./use.ts";

const MAX_EVIDENCE = 4;

/** One link for each pair of events between which values passed. */
export function valueLinks(events: Event[], uses: Use[][]): Link[] {
  const links: Link[] = [];
  const latestFrom = new Array<Link | undefined>(events.length);
  const connect = (from: Event, to: Event, use: Use, holding?: Holding): void => {
    if (from.index >= to.index || from === to.requestedBy) return;
    let link = latestFrom[from.index];
    if (link?.to !== to) {
      link = inferredLink(from, to, "value", rounded(use.confidence, 2));
      latestFrom[from.index] = link;
      links.push(link);
    }
    if (!link.evidence) link.evidence = [evidenceOf(use, holding)];
    else if (link.evidence.length < MAX_EVIDENCE) link.evidence.push(evidenceOf(use, holding));
  };
  for (const to of events) {
    const sourced = uses[to.index].filter(({ origin, derivation }) => origin ?? derivation);
    if (sourced.length > 1) sourced.sort((a, b) => b.confidence - a.confidence);
    for (const use of sourced) {
      const { origin, alsoFrom, derivation } = use;
      // A value worked out in an earlier call's arguments owes nothing to that call: it rests on its operands.
      if (origin && !(derivation && origin.path !== "")) {
        connect(origin.event, to, use, origin);
        if (alsoFrom) for (const holding of alsoFrom) connect(holding.event, to, use, holding);
      }
      if (derivation) for (const operand of derivation.origins) connect(operand, to, use);
    }
  }
  return links;
}

function evidenceOf({ value, path, derivation }: Use, origin: Holding | undefined): Evidence {
  const text =
    value.type === "passage" && origin
      ? `${origin.text.slice(origin.start, origin.end)}…`
      : value.text.replace(/^--/, "");
  return {
    value: oneLine(text, 120),
    fromPath: origin?.path,
    toPath: path,
    excerpt: origin ? excerptOf(origin) : derivation?.expression,
  };
}

export function excerptOf({ text, key, start, end }: Holding): string {
  if (key !== "" && end - start === text.length) return oneLine(`${key}: ${text}`, 160);
  const from = cutText(text, Math.max(0, start - 40)).length;
  return `${from > 0 ? "…" : ""}${oneLine(text.slice(from, end + 200), Math.min(end - from + 40, 200))}`;
}
