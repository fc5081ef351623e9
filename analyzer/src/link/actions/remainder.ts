// Calls that returned without an error, though their work was not done, or not all of it.

import { isObject, type Shortfall } from "@headwater/model";
import type { Event } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";
import { isDryRun, marksDryRun } from "./access.ts";

const LEFT_OUT = /^(?:failed|failures|rejected|skipped|errors|bounced|invalid|undelivered)(?:_?count|_\w{1,20})?$/i;
const WAITING =
  /^(?:pending[ _](?:approval|review|confirmation)|awaiting|requires[ _]|needs[ _]|draft|on[ _]hold|held|unpublished|unsent|partial|wait ?list)/i;
const KEPT_BACK = /draft|hold|held|unpublished|unsent/i;

/** The state that its result gives, if that is short of done. */
export function waitingState({ output }: Event): string | undefined {
  const state = isObject(output) ? textOf(output.status ?? output.state ?? output.visibility ?? output.estado) : "";
  return WAITING.test(state) ? state : undefined;
}

/** How many items its result says were left out. */
export function leftOut({ output }: Event): number | undefined {
  return Object.entries(isObject(output) ? output : {})
    .map(([key, value]) => (LEFT_OUT.test(key) ? (Array.isArray(value) ? value.length : Number(value)) : 0))
    .find((size) => size > 0);
}

export function shortfallOf(event: Event): Shortfall | undefined {
  if (!event.effect || event.status !== "ok") return undefined;
  if (isDryRun(event) || marksDryRun(event.output)) return "dry-run";
  const state = waitingState(event);
  if (state && !asksFor(event, state)) return /^partial/i.test(state) ? "partial" : "pending";
  return leftOut(event) ? "partial" : undefined;
}

/** A call that was to make a draft, or to set that very state, has done its work. */
function asksFor({ name, input }: Event, state: string): boolean {
  const isPassed = isObject(input) && Object.values(input).includes(state);
  return isPassed || (KEPT_BACK.test(state) && /draft|hold|propos|unpublish/i.test(name));
}
