import { canonicalJson, GEN_AI, isObject } from "@headwater/model";
import type { Event } from "../events/event.ts";
import { leavesOf } from "../events/payloads.ts";

export interface Repeat {
  execution: "deduplicated" | "duplicate" | "possible-duplicate";
  /** The latest earlier call with the same arguments that took effect, or may have. */
  of: Event;
}

const IDEMPOTENCY_KEY = /^idempotency[-_ ]?(?:key|token)$/i;
const NO_ANSWER =
  /time(?:d)?[ _-]?out|deadline|no (?:answer|response|reply)|did not (?:answer|respond)|abort|ETIMEDOUT|ECONNRESET|connection (?:reset|closed|lost)|socket hang up|\b504\b/i;

export function idempotencyKeyOf(event: Event): string | undefined {
  const passed = leavesOf(event.input).find((leaf) => IDEMPOTENCY_KEY.test(leaf.key))?.value;
  return event.details?.effect?.idempotencyKey ?? (passed == null ? undefined : `${passed}`);
}

/** It got no answer, so it may have taken effect all the same. */
export function isUnanswered(event: Event): boolean {
  return event.status === "error"
    ? NO_ANSWER.test(`${event.error} ${event.span.attributes[GEN_AI.errorType]}`)
    : event.status !== "ok";
}

/** The effects that repeat an earlier one which is not known to have been refused. */
export function findRepeats(events: Event[]): Map<Event, Repeat> {
  const repeats = new Map<Event, Repeat>();
  const latest = new Map<string, Event>();
  for (const event of events) {
    if (!event.effect || event.input === undefined) continue;
    const input = isObject(event.input)
      ? Object.fromEntries(Object.entries(event.input).filter(([key]) => !IDEMPOTENCY_KEY.test(key)))
      : event.input;
    const call = `${event.name} ${canonicalJson(input)}`;
    const earlier = latest.get(call);
    if (event.status === "error" && !isUnanswered(event)) continue;
    latest.set(call, event);
    if (!earlier) continue;
    const key = idempotencyKeyOf(event);
    const deduplicated =
      event.details?.effect?.deduplicated ?? (key !== undefined && key === idempotencyKeyOf(earlier));
    const certain = earlier.status === "ok" && event.status === "ok";
    repeats.set(event, {
      of: earlier,
      execution: deduplicated ? "deduplicated" : certain ? "duplicate" : "possible-duplicate",
    });
  }
  return repeats;
}
