import { isObject, type Json, oneLine, parseJson, readable } from "@headwater/model";

const LONGEST_VALUE = 80;

/** An effect's arguments in words. Each is kept short, so that a long memo hides no amount. */
export function fieldsLine(json: string): string {
  // Only a text that was cut does not parse.
  const value = json.endsWith("…") ? undefined : parseJson(json);
  if (!isObject(value)) return typeof value === "string" ? value : readable(json);
  const words = (field: Json): string => (typeof field === "string" ? field : readable(JSON.stringify(field)));
  return Object.entries(value)
    .map(([key, field]) => `${key}: ${oneLine(words(field), LONGEST_VALUE)}`)
    .join(", ");
}
