import { canonicalJson, type Json } from "@headwater/model";
import type { Stream } from "../common/flow.ts";
import { push, UndoableMap } from "../common/undo.ts";
import type { Event } from "../read/event.ts";
import { essentialInput, essentialResult } from "./actions/essentials.ts";

/** For each step, the first with the same name, input, output and error. Any other event stands for itself. */
export function firstAlike(events: Stream<Event>): Event[] {
  const partsOf = (event: Event): (Json | undefined)[] => [
    event.name,
    essentialInput(event),
    ...essentialResult(event),
  ];
  const byHash = new UndoableMap<number, Event | "several">();
  const byText = new UndoableMap<string, Event>();
  const firstLike = (event: Event): Event => {
    if (!event.step) return event;
    // Most steps are like no other, which a hash shows. Only those that share one are written out and compared.
    const hash = hashOf(partsOf(event)) >> 1;
    const earlier = byHash.get(hash);
    byHash.set(hash, earlier ? "several" : event);
    if (!earlier) return event;
    if (earlier !== "several") byText.set(canonicalJson(partsOf(earlier)), earlier);
    const text = canonicalJson(partsOf(event));
    const first = byText.get(text) ?? event;
    byText.set(text, first);
    return first;
  };
  const alike: Event[] = [];
  events.each((event) => push(alike, firstLike(event)));
  return alike;
}

/** Of a long text, the start and the length stand for the whole. */
const MAX_HASHED = 200;

/** The same for values with the same `canonicalJson`. */
function hashOf(value: Json | undefined | (Json | undefined)[]): number {
  if (typeof value === "string") {
    let hash = value.length;
    for (let at = Math.min(value.length, MAX_HASHED) - 1; at >= 0; at--) hash = mix(hash, value.charCodeAt(at));
    return hash;
  }
  if (typeof value === "number") return (value * 1000) | 0;
  if (typeof value !== "object" || value === null) return value ? 1 : 0;
  let hash = 0;
  if (Array.isArray(value)) for (const item of value) hash = mix(hash, hashOf(item));
  // A sum, since the order of keys does not count.
  else for (const key in value) hash = (hash + Math.imul(hashOf(value[key]), 2 * key.length + 1)) | 0;
  return hash;
}

function mix(hash: number, next: number): number {
  return Math.imul(hash ^ next, 0x01000193);
}
