// What a run can be filtered by: its user, and the attributes of its resources and spans.
import { ANY_ATTRIBUTE, isIndexedKey, type Json, type JsonObject, LONGEST_ATTRIBUTE } from "@headwater/model";
import { UndoableMap, UndoableSet } from "../../common/undo.ts";
import type { Run } from "../../link/run.ts";
import type { Survey } from "../../link/surveys.ts";

/** The best first. */
const USER_KEYS = [
  "user.id",
  "enduser.id",
  "langfuse.user.id",
  "traceloop.association.properties.user_id",
  "ai.telemetry.metadata.userId",
  "langsmith.metadata.user_id",
  "kagent.user_id",
];
const MOST_OF_A_KEY = 100;
const MOST_PAIRS = 10_000;

export function attributesOf(run: Run): { user?: string; attributes: string[] } {
  const { pairs, keys } = run.survey(indexed);
  const user = USER_KEYS.map((key) => keys.get(key)?.first).find((id) => id !== undefined);
  return { user, attributes: [...pairs] };
}

const indexed: Survey<{ pairs: Set<string>; keys: Map<string, { first: string; count: number }> }> = (events) => {
  const pairs = new UndoableSet<string>();
  const keys = new UndoableMap<string, { first: string; count: number }>();
  const seen = new UndoableSet<JsonObject>();

  function note(key: string, value: Json): void {
    if (typeof value === "object") return;
    const text = `${value}`;
    if (text === "" || key.length + text.length >= LONGEST_ATTRIBUTE || !isIndexedKey(key)) return;
    const pair = `${key}=${text}`;
    if (pairs.has(pair)) return;
    const { first = text, count = 0 } = keys.get(key) ?? {};
    if (pairs.size >= MOST_PAIRS) pairs.add(ANY_ATTRIBUTE);
    else if (count >= MOST_OF_A_KEY) pairs.add(key);
    else {
      pairs.add(pair);
      keys.set(key, { first, count: count + 1 });
    }
  }

  function noteAll(attributes: JsonObject): void {
    if (seen.has(attributes)) return;
    seen.add(attributes);
    for (const key in attributes) {
      const value = attributes[key];
      if (Array.isArray(value)) for (const item of value) note(key, item);
      else note(key, value);
    }
  }

  events.each(({ span, folded }) => {
    for (const { attributes, resource } of folded ? [span, ...folded] : [span]) {
      noteAll(attributes);
      noteAll(resource);
    }
  });
  return { pairs, keys };
};
