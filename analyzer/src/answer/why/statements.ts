import type { Statement } from "@headwater/model";
import { type Event, ids } from "../../read/event.ts";

export function stated(text: string, ...events: Event[]): Statement {
  return { text, events: ids(events), inferred: false };
}

export function inferred(text: string, ...events: Event[]): Statement {
  return { text, events: ids(events), inferred: true };
}
