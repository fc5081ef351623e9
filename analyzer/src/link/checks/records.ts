// The records in a result, by their ids.

import { isObject, type Json, type JsonObject, unwrapJson } from "@headwater/model";
import type { Event } from "../../read/event.ts";
import { nameWords } from "../../read/payloads.ts";

const namesId = (key: string): boolean =>
  /^(?:id|number|sku|ref|reference|key|code)$/.test(nameWords(key).at(-1) ?? "");

/** The first such field is a record's own id. Later ones name other records. */
function idOf(fields: JsonObject): string | undefined {
  const id = fields.id ?? Object.entries(fields).find(([key, value]) => namesId(key) && typeof value !== "object")?.[1];
  return typeof id === "string" || typeof id === "number" ? `${id}` : undefined;
}

/** Where a result holds an id twice, the outer record counts. */
export function recordsIn({
  input,
  output,
  effect,
}: Pick<Event, "input" | "output" | "effect">): Map<string, JsonObject> {
  const records = new Map<string, JsonObject>();
  const result = unwrapJson(output ?? null);
  // A lookup need not repeat the id that it was asked for.
  const asked = !effect && isObject(result) && idOf(result) === undefined && isObject(input) && idOf(input);
  if (asked) records.set(asked, result);
  const queue: Json[] = [result];
  for (const value of queue) {
    if (typeof value !== "object" || value === null) continue;
    const id = isObject(value) ? idOf(value) : undefined;
    if (id !== undefined && isObject(value) && !records.has(id)) records.set(id, value);
    for (const [key, inner] of Object.entries(value)) {
      if (isObject(value) && isObject(inner) && /\d/.test(key) && !records.has(key)) records.set(key, inner);
      queue.push(inner);
    }
  }
  return records;
}
