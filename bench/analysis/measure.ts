import { readFileSync } from "node:fs";
import { type Analysis, analyze } from "@headwater/analyzer";
import { readTraceFile } from "@headwater/collector";
import { DEFAULT_LIMITS, type TraceRecord } from "@headwater/model";
import { cpuSeconds } from "../cpu-seconds.ts";
import { generate } from "../edges/generate.ts";
import { chain, SHAPES } from "./shapes.ts";

const SMALL_RUNS = 1000;

function megabytesOf(records: TraceRecord[]): number {
  return records.reduce((sum, record) => sum + JSON.stringify(record).length, 0) / 1e6;
}

const ANSWERS = {
  report: (analysis: Analysis): unknown => analysis.report(),
  facts: (analysis: Analysis): unknown => [analysis.summary(), analysis.facts()],
};

/** Each is run in a process of its own, so that it starts cold and its peak memory is its own. */
export const MEASURES = {
  run(shape: string, events: number, answer: keyof typeof ANSWERS) {
    const records = SHAPES[shape](events);
    const megabytes = megabytesOf(records);
    const took = cpuSeconds(() => ANSWERS[answer](analyze("run", records)));
    return { megabytes, seconds: took, peakMegabytes: (process.resourceUsage().maxRSS * 1024) / 1e6 };
  },

  /** The slowest of five times, in milliseconds, and the events in the answer. */
  questions(events: number) {
    const analysis = analyze("run", chain(events));
    analysis.report();
    const questions = {
      "`why`": () => analysis.why(),
      "`slice`, causes of step 200": () => analysis.slice({ causes: "200" }),
      "`slice`, causes of the failure": () => analysis.slice({}),
    };
    return Object.entries(questions).map(([name, ask]) => ({
      name,
      ms: 1000 * Math.max(...Array.from({ length: 5 }, () => cpuSeconds(ask))),
      events: ask().events.length,
    }));
  },

  smallRuns(kind: "chains" | "conversations") {
    const runs = Array.from({ length: SMALL_RUNS }, (_, seed) =>
      kind === "chains" ? chain(20 + ((seed * 37) % 181)) : generate(seed).records,
    );
    const records = runs.flat();
    const megabytes = megabytesOf(records);
    const took = cpuSeconds(() => {
      for (const run of runs) ANSWERS.facts(analyze("run", run));
    });
    return { runs: runs.length, spans: records.length, megabytes, seconds: took };
  },

  parseFile: (file: string) => cpuSeconds(() => JSON.parse(readFileSync(file, "utf8"))),

  analyzeFile: (file: string) =>
    cpuSeconds(() => {
      const bytes = readFileSync(file);
      const requestBytes = Math.max(DEFAULT_LIMITS.requestBytes, bytes.length);
      const { batches } = readTraceFile({ name: file, bytes }, { ...DEFAULT_LIMITS, requestBytes });
      for (const { records } of batches) analyze("run", records).report();
    }),
};
