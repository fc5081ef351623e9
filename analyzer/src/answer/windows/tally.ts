import type { RunEvent, StepTally } from "@headwater/model";
import { count } from "../../common/collections.ts";

export function tally(steps: RunEvent[]): StepTally {
  return {
    steps: steps.length,
    errors: count(steps, (step) => step.status === "error" && !step.recovered),
    effects: count(steps, (step) => step.effect),
  };
}
