import { capitalized, stepName, type Why } from "@headwater/model";
import { ending } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { ancestorOf, type Event, ids } from "../../read/event.ts";
import { inferred, stated } from "./statements.ts";

export function priorAttempts({ repeats, steps }: Run, event: Event): Why["priorAttempts"] {
  const earlier = new Set<Event>();
  const before = (step: Event): Event | undefined => step.retryOf ?? repeats.get(step)?.of;
  for (let step = before(event); step; step = before(step)) earlier.add(step);
  const attemptOf = (step: Event): Event | undefined => ancestorOf(step, ({ kind }) => kind === "attempt");
  const declared = new Set<Event | undefined>();
  for (let attempt = attemptOf(event)?.retryOf; attempt; attempt = attempt.retryOf) declared.add(attempt);
  if (declared.size > 0)
    for (const step of steps) if (step.name === event.name && declared.has(attemptOf(step))) earlier.add(step);

  const attempts = [...earlier].sort((a, b) => a.index - b.index);
  const statements = attempts.map((step) =>
    (declared.has(attemptOf(step)) ? stated : inferred)(`${capitalized(stepName(step))} ${ending(step)}.`, step),
  );
  return { events: ids(attempts), statements };
}
