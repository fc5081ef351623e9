import { constants } from "node:buffer";
import { type Analysis, analyze } from "@headwater/analyzer";
import { readTraceFile } from "@headwater/collector";
import { DEFAULT_LIMITS, type TraceRecord } from "@headwater/model";
import { generate } from "../edges/generate.ts";
import { cpuSeconds } from "../support/timing.ts";
import { traffic } from "../support/traffic.ts";
import { chain, SHAPES } from "./shapes.ts";

const SMALL_RUNS = 2000;
const SPANS_IN_SMALL_RUN = 25;
const QUESTIONS = 100;
/** Its multiples fall evenly over a run, and in no order. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

export interface Took {
  seconds: number;
  cpuSeconds: number;
}

function took(work: () => unknown): Took {
  const began = performance.now();
  return { cpuSeconds: cpuSeconds(work), seconds: (performance.now() - began) / 1000 };
}

const peakMegabytes = (): number => (process.resourceUsage().maxRSS * 1024) / 1e6;

function megabytesOf(records: TraceRecord[]): number {
  return records.reduce((sum, record) => sum + JSON.stringify(record).length, 0) / 1e6;
}

/** With the limit that the command gives a file. */
function runsIn(bytes: Uint8Array): TraceRecord[][] {
  const limits = { ...DEFAULT_LIMITS, requestBytes: constants.MAX_STRING_LENGTH };
  return readTraceFile({ name: "file", bytes }, limits).batches.map(({ records }) => records);
}

const ANSWERS = {
  report: (analysis: Analysis): unknown => analysis.report(),
  facts: (analysis: Analysis): unknown => [analysis.summary(), analysis.facts()],
};

export const MEASURES = {
  run(shape: string, events: number, answer: keyof typeof ANSWERS) {
    const records = SHAPES[shape](events);
    const megabytes = megabytesOf(records);
    return { megabytes, ...took(() => ANSWERS[answer](analyze("run", records))), peakMegabytes: peakMegabytes() };
  },

  /** Each step is asked about once, by its id. In a chain, the causes of a tool call are most of what came before. */
  questions(events: number) {
    const analysis = analyze("run", chain(events));
    const calls = analysis.report().events.filter(({ kind }) => kind === "tool");
    const ids = Array.from(
      { length: QUESTIONS },
      (_, at) => calls[Math.floor(((at * GOLDEN_RATIO) % 1) * calls.length)].id,
    );
    const questions = {
      Why: (id: string) => analysis.why(id),
      "Slice of causes": (id: string) => analysis.slice({ causes: id }),
      "Slice of impact": (id: string) => analysis.slice({ impact: id }),
    };
    return Object.entries(questions).map(([name, ask]) => ({
      name,
      asked: ids.map((id) => {
        let events = 0;
        return { ...took(() => (events = ask(id).events.length)), events };
      }),
    }));
  },

  /** The first half warms the compiler up, as the first seconds of a server's life do. */
  smallRuns(kind: "ingest traffic" | "conversations") {
    const all =
      kind === "conversations"
        ? Array.from({ length: 2 * SMALL_RUNS }, (_, seed) => generate(seed).records)
        : runsIn(Buffer.concat(traffic(2 * SMALL_RUNS * SPANS_IN_SMALL_RUN).requests));
    const analyzeAll = (runs: TraceRecord[][]): void => {
      for (const run of runs) ANSWERS.facts(analyze("run", run));
    };
    const runs = all.splice(SMALL_RUNS);
    analyzeAll(all);
    return { runs: runs.length, spans: runs.flat().length, ...took(() => analyzeAll(runs)) };
  },
};
