// Search within one run. It reads whole payloads.
import { cutText, eventTitle, oneLine, searchForm } from "@headwater/model";
import type { Event } from "../../read/event.ts";
import { visitPayload } from "../../read/payloads.ts";

/** "$4,865.50", "284.15 €" */
const AMOUNT = /^\p{Sc}? ?(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))? ?\p{Sc}?$/u;
const LEAD_IN = 20;

/** The typed text as it stands, or else, for an amount, that number however it is written. */
function patternOf(typed: string): RegExp {
  const literal = typed.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const [, whole, decimals = ""] = AMOUNT.exec(typed) ?? [];
  if (!whole) return new RegExp(literal);
  const digits = whole.replaceAll(",", "").replace(/\B(?=(?:\d{3}){1,10}$)/g, ",?");
  const cents = decimals.replace(/0{1,20}$/, "");
  return new RegExp(`${literal}|(?<!\\w|\\d[.,])${digits}${cents ? `\\.${cents}0*` : "(?:\\.0+)?"}(?!\\w|[.,]\\d)`);
}

export interface Match {
  /** The text around it, unless it is in the event's title. */
  excerpt?: string;
  /** As the payload spells it. */
  text?: string;
}

/** The events that hold a text, by id. */
export function search(events: Event[], text: string): Map<string, Match> {
  const pattern = patternOf(searchForm(text).trim());
  const found = new Map<string, Match>();
  for (const event of events) {
    const { step = "", kind, name, role = "", error, input, output, details } = event;
    let match: Match | undefined;
    const look = (value: unknown, _: unknown, key = ""): void => {
      match ??= matchIn(key ? `${key}: ${value}` : `${value}`, pattern);
    };
    if (pattern.test(searchForm(`${step} ${eventTitle(event)} ${name} ${kind} ${role}`))) match = {};
    for (const payload of [error, output, input, details as Event["input"]])
      if (!match && payload !== undefined) visitPayload(payload, look);
    for (const payload of [output, input]) if (!match && payload !== undefined) visitPayload(payload, () => {}, look);
    if (match) found.set(event.id, match);
  }
  return found;
}

function matchIn(text: string, pattern: RegExp): Match | undefined {
  const folded = searchForm(text);
  const found = pattern.exec(folded);
  if (!found) return undefined;
  // Folding seldom changes a text's length. Where it does, only the folded text has the match at that place.
  const plain = text.replace(/\s+/g, " ");
  const shown = plain.length === folded.length ? plain : folded;
  const from = cutText(shown, Math.max(0, found.index - LEAD_IN)).length;
  return {
    excerpt: `${from > 0 ? "…" : ""}${oneLine(shown.slice(from), 200)}`,
    text: shown.slice(found.index, found.index + found[0].length),
  };
}
