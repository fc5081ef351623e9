import { cutText, isObject, type Json, oneLine, plural, unwrapJson } from "@headwater/model";

/** How much to keep of each text and list, the most first. */
const ALLOWANCES = [
  { characters: 1000, items: 100 },
  { characters: 200, items: 20 },
  { characters: 60, items: 3 },
];
const WANTED_LENGTH = 4000;
/** A spreadsheet's cell holds a little more. */
const LONGEST = 30_000;

/** JSON text in which long texts and lists give way, so that every field shows, however late it comes. */
export function abridged(payload: Json): string {
  let text = "";
  for (const allowance of ALLOWANCES) {
    text = JSON.stringify(shortened(unwrapJson(payload), allowance));
    if (text.length <= WANTED_LENGTH) break;
  }
  return text.length > LONGEST ? `${cutText(text, LONGEST)}…` : text;
}

function shortened(value: Json, allowance: (typeof ALLOWANCES)[number]): Json {
  const { characters, items } = allowance;
  if (typeof value === "string") return value.length > characters ? oneLine(value, characters) : value;
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, shortened(field, allowance)]));
  if (!Array.isArray(value)) return value;
  const kept = value.slice(0, items).map((item) => shortened(item, allowance));
  return value.length > items ? [...kept, `… and ${plural(value.length - items, "more item")}`] : kept;
}
