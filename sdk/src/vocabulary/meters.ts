// Budget and progress: running figures of the run, noted on the step that moves them.
import type { OpenStep } from "../open-step.ts";
import type { Amounts, Progress } from "../options.ts";

/** A step may move a figure several times. Its `before` is from the first. */
const spentBefore = new WeakMap<OpenStep, Amounts>();
const progressed = new WeakSet<OpenStep>();

export function spend(step: OpenStep, amounts: Amounts): void {
  const { stream } = step;
  const totals = new Map(Object.entries(stream.spent ?? {}));
  for (const [unit, amount] of Object.entries(amounts)) {
    if (!Number.isFinite(amount)) throw new Error(`the amount of ${unit} is not a number`);
    totals.set(unit, (totals.get(unit) ?? 0) + amount);
  }
  const before = spentBefore.get(step) ?? stream.spent ?? {};
  spentBefore.set(step, before);
  stream.spent = Object.fromEntries(totals);
  step.set({ details: { budget: { limit: stream.budget, before, after: stream.spent } } });
}

export function progress(step: OpenStep, { completion, checklist, riskRemoved, optionsOpened }: Progress): void {
  const after = completion ?? (checklist && shareDone(checklist));
  const before = after === undefined || progressed.has(step) ? undefined : step.stream.completion;
  step.set({ details: { progress: { before, after, checklist, riskRemoved, optionsOpened } } });
  if (after === undefined) return;
  progressed.add(step);
  step.stream.completion = after;
}

function shareDone(checklist: NonNullable<Progress["checklist"]>): number | undefined {
  const weigh = (items: typeof checklist): number => items.reduce((sum, { weight = 1 }) => sum + weight, 0);
  const total = weigh(checklist);
  return total > 0 ? weigh(checklist.filter(({ done }) => done)) / total : undefined;
}
