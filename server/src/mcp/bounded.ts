// An answer goes into a model's context, so it has a fixed greatest size, and says what did not fit.
import { cutText } from "@headwater/model";

export const MOST_CHARACTERS = 20_000;
const MOST_ITEMS = 40;
const MOST_NOTES = 12;
const CHARACTERS_PER_ITEM = 250;
const LONGEST_TEXT = 600;

/** A list or a text that the caller can read on in. */
export class Paged {
  constructor(
    readonly whole: unknown[] | string,
    readonly offset = 0,
    /** Ends in the name of the argument that takes the next offset. */
    readonly how = "Call again with offset",
  ) {}
}

/** `data` as JSON that fits, with `leftOut` beside it. `forMore` says how to get what is cut and cannot be paged. */
export function bounded(data: object, forMore: string): string {
  for (let items = MOST_ITEMS; items > 0; items = Math.floor(items * 0.7)) {
    const notes = new Set<string>();
    const fitted = fit(data, "", { items, notes, forMore });
    const leftOut = notes.size > 0 ? [...notes].slice(0, MOST_NOTES) : undefined;
    const json = JSON.stringify({ data: fitted, leftOut });
    if (json.length <= MOST_CHARACTERS) return json;
  }
  return JSON.stringify({ data: null, leftOut: [`Even the shortest form of this answer is too long. ${forMore}`] });
}

interface Room {
  items: number;
  notes: Set<string>;
  forMore: string;
}

function fit(value: unknown, field: string, room: Room): unknown {
  if (value instanceof Paged) return page(value, field, room);
  if (typeof value === "string" && value.length > LONGEST_TEXT) {
    room.notes.add(`Text that ends in "…" is cut. get_event gives a step's payloads in full.`);
    return `${cutText(value, LONGEST_TEXT)}…`;
  }
  if (Array.isArray(value)) {
    const { items, notes, forMore } = room;
    if (value.length > items) notes.add(`${field}: the first ${items} of ${value.length} are shown. ${forMore}`);
    return value.slice(0, items).map((item) => fit(item, field, room));
  }
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, fit(inner, key, room)]));
}

function page({ whole, offset, how }: Paged, field: string, room: Room): unknown {
  const isText = typeof whole === "string";
  const shown = isText
    ? cutText(whole.slice(offset), room.items * CHARACTERS_PER_ITEM)
    : whole.slice(offset, offset + room.items);
  const next = offset + shown.length;
  const unit = isText ? "characters" : "items";
  if (next < whole.length) room.notes.add(`${field}: ${whole.length - next} more ${unit} follow. ${how}=${next}.`);
  return isText ? shown : fit(shown, field, room);
}
