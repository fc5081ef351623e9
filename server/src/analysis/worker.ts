// What runs in the analysis processes. Records are parsed, analysed and turned into JSON only here.
import { getHeapStatistics, serialize } from "node:v8";
import { type Analysis, analyze, answer, exportAnalysis } from "@headwater/analyzer";
import { checkStorable, encodeOtlpDocument, readTraceFile } from "@headwater/collector";
import type { Limits } from "@headwater/model";
import { derivedRows, parseRecords, type RawRecords } from "@headwater/store";
import { LRUCache } from "lru-cache";
import { occurrencesOf } from "../alerts/occurrences.ts";
import { firstView } from "./first-view.ts";
import type { AskTask, ParsedFile, Summarised, SummariseTask } from "./tasks.ts";

export { buildBundle as bundle } from "../audit/build-bundle.ts";

/** An analysis takes several times the bytes of its records. */
const CACHE_BYTES = Math.floor(Math.min(getHeapStatistics().heap_size_limit / 16, 256 * 2 ** 20));
const RECORDS_A_SLICE = 200;

/** Weighed by the bytes of their records. One that is over the limit is still kept, alone. */
const recent = new LRUCache<string, { revision: string; analysis: Analysis }>({ max: 64, maxSize: CACHE_BYTES });
const keyOf = ({ project, subject }: AskTask): string => `${project}/${subject.run.id}`;
const revisionOf = ({ subject, spectrum }: AskTask): string => JSON.stringify([subject.run.revision, spectrum]);

export function summarise({ project, generation, subject, settings }: SummariseTask, records: RawRecords): Summarised {
  const { run, silenceMs } = subject;
  const analysis = analyze(run.id, [...parseRecords(records)], { ...settings, silenceMs });
  const [summary, facts] = [analysis.summary(), analysis.facts()];
  const rows = derivedRows(project, generation, run, summary, facts, firstView(run, analysis));
  return { rows, occurrences: occurrencesOf(summary, facts), changesAtSilenceMs: analysis.changesAtSilenceMs };
}

export function ask(task: AskTask, records: RawRecords): Uint8Array {
  const { subject, spectrum, settings } = task;
  const size = Math.min(
    records.reduce((sum, piece) => sum + piece.length, 1),
    CACHE_BYTES,
  );
  recent.delete(keyOf(task));
  while (recent.calculatedSize + size > CACHE_BYTES) recent.pop();
  const { run, silenceMs } = subject;
  const analysis = analyze(run.id, [...parseRecords(records)], { ...settings, silenceMs, spectrum });
  recent.set(keyOf(task), { revision: revisionOf(task), analysis }, { size });
  return answerTo(task, analysis);
}

/** It gives nothing unless this process still has the analysis. */
export function askAgain(task: AskTask): Uint8Array | undefined {
  const kept = recent.get(keyOf(task));
  if (kept?.revision !== revisionOf(task)) return undefined;
  const isCurrent = task.subject.silenceMs < (kept.analysis.changesAtSilenceMs ?? Infinity);
  return isCurrent ? answerTo(task, kept.analysis) : undefined;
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
