import { ATTR, isHandshake, listed, ONLY_HANDSHAKE, oneLine, plural } from "@headwater/model";
import { unique } from "../common/collections.ts";
import { type Event, isStep } from "./event.ts";
import type { Gaps } from "./gaps.ts";

/** Enough to tell whose records they are. */
const LOOKED_AT = 200;

/** Says what a run holds, if no step could be read from it. A run that our SDK declared may simply have had none. */
export function findNothingRead(events: Event[], gaps: Gaps): void {
  if (events.some(isStep) || events.every(({ span }) => ATTR.kind in span.attributes)) return;
  gaps.add("nothing-read", isHandshake(events.map(({ span }) => span)) ? ONLY_HANDSHAKE : describe(events));
}

function describe(events: Event[]): string {
  const records = events.slice(0, LOOKED_AT).map(({ span }) => span);
  const keys = records
    .flatMap(({ attributes }) => Object.keys(attributes))
    .filter((key) => !key.startsWith("headwater."));
  const seen = {
    Names: records.map(({ name }) => name && `"${oneLine(name, 40)}"`),
    Scopes: records.map(({ scope }) => oneLine(scope.name, 60)),
    Attributes: keys.map((key) => oneLine(key.replace(/\..*/s, ".*"), 30)).sort(),
  };
  const lists = Object.entries(seen).map(
    ([what, all]) => `${what}: ${listed(unique(all.filter(Boolean)), 4) || "none"}.`,
  );
  return [
    `No model call, tool call or message could be read from ${plural(events.length, "record")}.`,
    // In a gap's message, this would stand for a number.
    ...lists.map((list) => list.replaceAll("{n}", "{ n }")),
    "The agent may not be instrumented, or its dialect may be unknown.",
  ].join(" ");
}
