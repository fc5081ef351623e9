// Apart from the schema, so that the web interface can use it without loading zod.
import type { Attribution, Suspect } from "../run/attribution.ts";

/** The first suspect, unless the verdict is that none stands out. */
export function clearCause(attribution: Attribution | null): Suspect | undefined {
  return attribution?.verdict === "no-clear-cause" ? undefined : attribution?.suspects[0];
}

/** The judge's choice leads whatever its score. */
export function scoreOrChoice({ score, signals }: Suspect): string {
  return signals[0] === "opinion" ? "the judge's choice" : `score ${score.toFixed(2)}`;
}
