// What runs in the analysis processes. Records are parsed, analysed and turned into JSON only here.
import { serialize } from "node:v8";
import { type Analysis, answer, exportAnalysis } from "@headwater/analyzer";
import { checkStorable, encodeOtlpDocument, readTraceFile } from "@headwater/collector";
import type { Limits } from "@headwater/model";
import { derivedRows, parseRecords, type RawRecords } from "@headwater/store";
import { occurrencesOf } from "../alerts/occurrences.ts";
import { firstView, VIEW_AFTER_MS } from "./first-view.ts";
import { withAnalysis } from "./followed.ts";
import { type AskTask, isLarge, type ParsedFile, type Reply, type Summarised, type SummariseTask } from "./tasks.ts";

export { buildBundle as bundle } from "../audit/build-bundle.ts";
export { held } from "./followed.ts";

const RECORDS_A_SLICE = 200;
/** With more, a new edition is written. */
const MOST_AMENDED_STEPS = 5000;

export function summarise(task: SummariseTask, records: RawRecords): Reply<Summarised> {
  const { project, generation, amends, subject, once } = task;
  return withAnalysis(task, records, (analysis, followed, spectrum) => {
    const summary = analysis.summary();
    const stored = followed.summarised?.generation === amends ? followed.summarised : undefined;
    // Steps with no time of their own are placed at the run's start.
    const base = summary.start !== null && stored?.start === summary.start ? stored : undefined;
    let facts = analysis.facts(base?.mark);
    const isPart = facts.steps.length < summary.counts.steps;
    const before = isPart && facts.steps.length <= MOST_AMENDED_STEPS ? base?.written : undefined;
    if (isPart && !before) facts = analysis.facts();
    const hasGrown = before !== undefined && stored?.revision !== subject.run.revision;
    const isViewPutOff = isLarge(subject.run) && hasGrown && subject.silenceMs < VIEW_AFTER_MS;
    const view = isLarge(subject.run) && !isViewPutOff ? firstView(subject.run, analysis) : undefined;
    const circumstances = { spectrum, before, mayGrow: !once, view };
    const { rows, written } = derivedRows(project, generation, subject.run, summary, facts, circumstances);
    if (!once)
      followed.summarised = {
        generation,
        revision: subject.run.revision,
        mark: analysis.mark(),
        written,
        start: summary.start,
      };
    const changesAtSilenceMs = Math.min(
      analysis.changesAtSilenceMs ?? Infinity,
      isViewPutOff ? VIEW_AFTER_MS : Infinity,
    );
    return { rows, occurrences: occurrencesOf(summary, facts), changesAtSilenceMs };
  });
}

export function ask(task: AskTask, records: RawRecords): Reply<Uint8Array> {
  return withAnalysis(task, records, (analysis) => answerTo(task, analysis));
}

function answerTo({ question }: AskTask, analysis: Analysis): Uint8Array {
  return Buffer.from(
    question.ask === "export" ? exportAnalysis(analysis, question.format) : JSON.stringify(answer(analysis, question)),
  );
}

export function exportRecords(_task: undefined, records: RawRecords): Uint8Array {
  return Buffer.from(encodeOtlpDocument([...parseRecords(records)]));
}

export function parseFile({ name, limits }: { name: string; limits: Limits }, [bytes]: Uint8Array[]): ParsedFile {
  const { batches, warnings } = readTraceFile({ name, bytes }, limits);
  const records = batches.flatMap((batch) => batch.records);
  checkStorable(records, limits);
  const slices: Uint8Array[] = [];
  for (let from = 0; from < records.length; from += RECORDS_A_SLICE)
    slices.push(serialize(records.slice(from, from + RECORDS_A_SLICE)));
  return { slices, warnings };
}
