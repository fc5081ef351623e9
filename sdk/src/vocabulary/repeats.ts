// Attempts and loops: the steps that are counted among their namesakes in one parent.

import { link } from "../causes.ts";
import type { Sibling, StepSpec } from "../open-step.ts";
import type { LoopOptions, StepOptions } from "../options.ts";
import { currentStep } from "../record.ts";

export function attempt({ name, ...common }: StepOptions): StepSpec {
  const { previous, number, onStart } = count(`attempt ${name}`);
  const retry = previous ? [link(previous, "lineage", "retry-of")] : [];
  return { kind: "attempt", name, details: { attempt: { number } }, links: retry, common, onStart };
}

export function loop({ name, class: loopClass, owner, budget, lease, exit, ...common }: LoopOptions): StepSpec {
  const { number, onStart } = count(`loop ${name}`);
  const details = { loop: { class: loopClass, owner, budget, lease, exit, iteration: number } };
  return { kind: "loop", name, details, common, onStart };
}

function count(key: string): { previous: Sibling | undefined; number: number; onStart: StepSpec["onStart"] } {
  const siblings = currentStep()?.latestChildren;
  const previous = siblings?.get(key);
  const number = (previous?.number ?? 0) + 1;
  return { previous, number, onStart: (step) => siblings?.set(key, { ...step.origin, number }) };
}
