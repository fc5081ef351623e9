// The entry point of the worker threads. Records are parsed, analysed and turned into JSON only here.
import { getPriority, setPriority } from "node:os";
import { type Analysis, analyze, answer, exportAnalysis } from "@headwater/analyzer";
import { encodeOtlpDocument } from "@headwater/collector";
import { InputError, NotFoundError, type TraceRecord } from "@headwater/model";
import { derivedRows, parseRecords } from "@headwater/store";
import { LRUCache } from "lru-cache";
import { workerData } from "piscina";
import { occurrencesOf } from "../alerts/occurrences.ts";
import { firstView } from "./first-view.ts";
import type { AskTask, Outcome, Reply, SummariseTask } from "./tasks.ts";
import { moving } from "./transfer.ts";
import type { ThreadOptions } from "./worker-pool.ts";

export { buildBundle as bundle } from "../audit/build-bundle.ts";

const GIVING_WAY = 10;
// Only Linux gives each thread a priority of its own. Elsewhere this would slow the whole server.
if ((workerData as ThreadOptions).givesWay && process.platform === "linux") {
  try {
    setPriority(Math.max(getPriority(), GIVING_WAY));
  } catch {
    // A sandbox may forbid it, and analysis works all the same.
  }
}

const CACHE_BYTES = 256 * 2 ** 20;

/** Weighed by the bytes of their records. One that is over the limit is still kept, alone. */
const recent = new LRUCache<string, { revision: string; analysis: Analysis }>({ max: 64, maxSize: CACHE_BYTES });

export function summarise({ project, generation, subjects, records, settings }: SummariseTask): Outcome[] {
  const traces = new Map(subjects.flatMap(({ run }) => run.traceIds).map((id): [string, TraceRecord[]] => [id, []]));
  for (const record of parseRecords(records)) traces.get(record.traceId)?.push(record);
  const outcomes = subjects.map(({ run, silenceMs }): Outcome => {
    try {
      const own = run.traceIds.flatMap((id) => traces.get(id) ?? []);
      const analysis = analyze(run.id, own, { ...settings, silenceMs });
      const [summary, facts] = [analysis.summary(), analysis.facts()];
      const rows = derivedRows(project, generation, run, summary, facts, firstView(run, analysis));
      return { rows, occurrences: occurrencesOf(summary, facts), changesAtSilenceMs: analysis.changesAtSilenceMs };
    } catch (error) {
      return { error: String(error) };
    }
  });
  const steps = outcomes.flatMap((outcome) => ("rows" in outcome ? [outcome.rows.steps] : []));
  return moving(outcomes, steps);
}

export function ask({ project, subject, question, spectrum, records, settings }: AskTask): Reply {
  const { run, silenceMs } = subject;
  const key = `${project}/${run.id}`;
  const revision = JSON.stringify([run.revision, spectrum]);
  const fromAnalysis = (write: (analysis: Analysis) => string): Reply => {
    let analysis = stillValid(key, revision, silenceMs);
    if (!analysis) {
      if (!records) return { kind: "needs-records" };
      const bytes = records.reduce((sum, piece) => sum + piece.length, 1);
      // Room is made first, or a run that fits the heap could fail for what was asked before it.
      recent.delete(key);
      while (recent.size > 0 && recent.calculatedSize + bytes > CACHE_BYTES) recent.pop();
      analysis = analyze(run.id, [...parseRecords(records)], { ...settings, silenceMs, spectrum });
      recent.set(key, { revision, analysis }, { size: Math.min(bytes, CACHE_BYTES) });
    }
    return replyOf(write(analysis));
  };
  try {
    if (question.ask !== "export") return fromAnalysis((analysis) => JSON.stringify(answer(analysis, question)));
    const { format } = question;
    if (format !== "otlp") return fromAnalysis((analysis) => exportAnalysis(analysis, format));
    return records ? replyOf(encodeOtlpDocument([...parseRecords(records)])) : { kind: "needs-records" };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { kind: "refused", message: error.message, notFound: error instanceof NotFoundError };
  }
}

function replyOf(text: string): Reply {
  const bytes = new TextEncoder().encode(text);
  return moving({ kind: "answer", bytes }, [bytes]);
}

function stillValid(key: string, revision: string, silenceMs: number): Analysis | undefined {
  const kept = recent.get(key);
  if (kept?.revision !== revision) return undefined;
  return silenceMs < (kept.analysis.changesAtSilenceMs ?? Number.POSITIVE_INFINITY) ? kept.analysis : undefined;
}
