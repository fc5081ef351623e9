import { EventSet } from "../link/graph/event-set.ts";
import type { Run } from "../link/run.ts";
import { type Event, isAction } from "../read/event.ts";

const COUNTED = new Set(["model", "tool", "validation", "recovery", "checkpoint"]);

/** Whether the event is of a kind that is either effective or wasted. */
export function isWork(event: Event): boolean {
  return COUNTED.has(event.kind);
}

/**
 * The events that changed the world, brought new information or produced new evidence. A repeat with the same input
 * and the same result did not; nor did a model call that asked for nothing else.
 */
export function effectiveEvents({ steps, repeats, alike }: Run): EventSet {
  const effective = new EventSet(alike.length);
  const seen = new Set<string>();
  const isRepeated = new EventSet(alike.length);
  for (const event of steps) if (alike[event.index] !== event) isRepeated.add(alike[event.index]);
  let changes = 0;
  for (const event of steps) {
    if (!isWork(event) || (event.kind === "tool" && /^(?:sleep|wait)$/i.test(event.name))) continue;
    const changed =
      event.effect !== undefined && event.status !== "error" && repeats.get(event)?.execution !== "deduplicated";
    if (changed) changes++;
    const first = alike[event.index];
    if (!isRepeated.has(first)) {
      effective.add(event);
      continue;
    }
    // The same check says something new once the world has changed.
    const occasion = event.kind === "validation" ? changes : event.kind === "model" ? event.round : 0;
    const call = `${first.index} ${event.status} ${occasion}`;
    const comparable =
      (isAction(event) && (event.input !== undefined || event.output !== undefined)) ||
      (event.kind === "model" && !!event.output);
    if (changed || !comparable || !seen.has(call)) effective.add(event);
    if (comparable) seen.add(call);
  }
  const calls = steps.filter(({ requestedBy }) => requestedBy?.kind === "model");
  for (const { requestedBy } of calls) if (requestedBy) effective.delete(requestedBy);
  for (const call of calls) if (call.requestedBy && effective.has(call)) effective.add(call.requestedBy);
  for (const event of steps) if (event.kind === "model" && event.status === "error") effective.delete(event);
  return effective;
}
