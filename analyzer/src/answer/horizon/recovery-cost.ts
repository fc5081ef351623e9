import type { Horizon } from "@headwater/model";
import { maxBy } from "../../common/collections.ts";
import { isLasting, isTrustedCheckpoint, mayHaveTakenEffect } from "../../judge/lasting.ts";
import type { Event } from "../../read/event.ts";
import type { Coverage } from "./validation-distance.ts";

type Cost = NonNullable<Horizon["recoveryCost"]>;

/** What it takes, in steps, to notice a fault, go back to the last trusted checkpoint, and get as far again. */
export function recoveryCost(
  steps: Event[],
  coverage: Coverage[],
  failure?: { cause: Event; surface: Event },
): Cost | null {
  const upTo = (test: (event: Event) => boolean): number[] => {
    let total = 0;
    return [0, ...steps.map((event) => (total += test(event) ? 1 : 0))];
  };
  const lasting = upTo(isLasting);
  const undoable = upTo((event) => mayHaveTakenEffect(event) && !isLasting(event));
  const checkpoints = [0];
  for (const event of steps)
    checkpoints.push(isTrustedCheckpoint(event) ? checkpoints.length : checkpoints[checkpoints.length - 1]);

  const costOf = (of: Cost["of"], cause: Event, noticed: Event | undefined): Cost => {
    const [at, end] = [cause.step ?? 0, noticed?.step ?? steps.length];
    const from = checkpoints[at];
    const parts = {
      detect: end - at,
      rollBack: undoable[end] - undoable[from],
      replay: end - from,
      externalEffects: lasting[end] - lasting[from],
    };
    return {
      of,
      event: cause.id,
      total: parts.detect + parts.rollBack + parts.replay + parts.externalEffects,
      ...parts,
    };
  };
  if (failure) return costOf("failure", failure.cause, failure.surface);
  const checkOf = new Map(coverage.map(({ action, validation }) => [action, validation]));
  const costs = steps
    .filter((event) => event.kind === "tool")
    .map((action) => costOf("worst-case", action, checkOf.get(action)));
  return maxBy(costs, ({ total }) => total) ?? null;
}
