import {
  type Analysis,
  type AnalyzeOptions,
  type Ask,
  analyze,
  answer,
  type QUESTIONS,
  type Question,
  spectrumOf,
  type Trial,
} from "@headwater/analyzer";
import { InputError, MOST_TRIALS } from "@headwater/model";
import type { FileRun } from "./read-runs.ts";

type Run = Pick<FileRun, "id" | "records" | "trials">;

const known = new WeakMap<Run, Trial[]>();

/** Analyses a run, with the other trials of its task in the same file as evidence. */
export function analyzeFileRun(run: Run, options: AnalyzeOptions): Analysis {
  const { id, records, trials = [] } = run;
  const [own] = trials.length > 1 ? trialOf(run, options) : [];
  if (!own || (own.passed && !options.failed)) return analyze(id, records, options);
  const others = trials
    .flatMap((other) => (other === run ? [] : trialOf(other, options)))
    .filter(({ run }) => run.service === own.run.service && run.agent === own.run.agent);
  const some = [true, false].flatMap((outcome) =>
    others.filter(({ passed }) => passed === outcome).slice(-MOST_TRIALS),
  );
  return analyze(id, records, { ...options, spectrum: spectrumOf(some) });
}

export function askAnalysis(analysis: Analysis): Ask<typeof QUESTIONS> {
  return async (ask, query) => answer(analysis, { ask, query } as Question) as never;
}

/** Empty for a run that is refused: that is told when it is the one asked about. */
function trialOf(run: Run, options: AnalyzeOptions): Trial[] {
  try {
    if (!known.has(run)) known.set(run, [analyze(run.id, run.records, { ...options, failed: false }).trial()]);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    known.set(run, []);
  }
  return known.get(run) ?? [];
}
