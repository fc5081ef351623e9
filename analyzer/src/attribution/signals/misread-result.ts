import { describeMisreading, findMisreadings } from "../../values/misreadings.ts";
import type { Signal } from "./signal.ts";

/** A value that contradicts the record that it is used with. */
export const misreadResult: Signal = (failure) =>
  findMisreadings(failure, failure.candidates).map((misreading) => ({
    event: misreading.reader,
    strength: 1,
    reason: `the agent ${describeMisreading(misreading)}`,
    class: "misread-observation",
    evidence: [misreading.source, misreading.action],
  }));
