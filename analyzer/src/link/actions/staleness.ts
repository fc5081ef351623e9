import type { Event } from "../../read/event.ts";
import { ResourceMap } from "./resource-edges.ts";

/** The first step between the two that wrote something which `observation` had read. */
export function overwriterOf(
  steps: Event[],
  observation: Event,
  user: Event,
  counts = (_: Event) => true,
): Event | undefined {
  if (!observation.reads) return undefined;
  const read = new ResourceMap<true>();
  for (const { id } of observation.reads) read.set(id, true);
  return steps
    .slice(observation.step, (user.step ?? 1) - 1)
    .find((step) => step.status !== "error" && step.writes?.some(({ id }) => read.get(id)) && counts(step));
}
