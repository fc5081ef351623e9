// Apart from the schema, so that the web interface can use it without loading zod.
import type { Annotation } from "../run/annotation.ts";
import type { Attribution, FailureClass, Suspect } from "../run/attribution.ts";

/** The first suspect, unless the verdict is that none stands out. */
export function clearCause(attribution: Attribution | null): Suspect | undefined {
  return attribution?.verdict === "no-clear-cause" ? undefined : attribution?.suspects[0];
}

/** The judge's choice, or a needed source, leads whatever its score. */
export function scoreOrChoice({ score, signals }: Suspect): string {
  if (signals[0] === "experiment") return "tested";
  return signals[0] === "opinion" ? "the judge's choice" : `score ${score.toFixed(2)}`;
}

/** What kind of fault the cause is. Of a step that a person named, only what that person said. */
export function classOfCause(attribution: Attribution, annotations: Annotation[]): FailureClass {
  const named = attribution.namedBy === undefined ? undefined : annotations.findLast(({ cause }) => cause);
  return (named ?? attribution.suspects[0])?.class ?? "unknown";
}
