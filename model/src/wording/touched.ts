import type { StepSummary } from "../across/facts.ts";

/** The resources and targets of the effects that did not fail, each once. */
export function touchedBy(effects: StepSummary[]): string[] {
  const names = effects
    .filter(({ status }) => status !== "error")
    .flatMap(({ writes, effect }) => (writes.length > 0 ? writes.map(({ id }) => id) : (effect?.target ?? [])));
  return [...new Set(names)];
}
