import type { InPath, QuestionForm } from "@headwater/model";
import type { Analysis } from "../analysis.ts";

/** A question about one run. Its path comes after the run's. */
export interface RunQuestion<Path extends string, Query, Output> extends QuestionForm<Path, Query, Output> {
  answer(analysis: Analysis, input: NoInfer<Query & InPath<Path>>): NoInfer<Output>;
}

export function question<Path extends string, Query, Output>(
  definition: RunQuestion<Path, Query, Output>,
): RunQuestion<Path, Query, Output> {
  return definition;
}

/** For what several questions, or several askings of one, would each work out. */
export function perAnalysis<T extends object>(make: (analysis: Analysis) => T): (analysis: Analysis) => T {
  const made = new WeakMap<Analysis, T>();
  return (analysis) => {
    const value = made.get(analysis) ?? make(analysis);
    made.set(analysis, value);
    return value;
  };
}
