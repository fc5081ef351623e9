// The analyzer's targets. They are judged by the clock, and the processor time of all threads stands beside it.
import { execFileSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { totalmem } from "node:os";
import { join } from "node:path";
import { encodeOtlpJson } from "@headwater/collector";
import { quantile } from "d3";
import { inNewFolder } from "../support/folder.ts";
import { atLeast, figure, heading, line, under } from "../support/report.ts";
import type { MEASURES, Took } from "./measure.ts";
import { chain, SHAPES } from "./shapes.ts";

type Measures = typeof MEASURES;

export const EVENTS = 100_000;
/** Linear growth gives 1, and quadratic growth 10. A run that outgrows the processor's caches is a little slower. */
const NEARLY_LINEAR = 1.5;

/** Prints every row. `tenfold` adds a run ten times as long. Run it from the project's root. */
export async function judgeAnalysis({ events = EVENTS, tenfold = false } = {}): Promise<void> {
  judgeOneRun(events, tenfold);
  await judgeFromFile(events);
  judgeGrowth(events);
  judgeQuestions(events);
  judgeSmallRuns();
}

function judgeOneRun(events: number, tenfold: boolean): void {
  heading(`One chain of ${figure(events)} events`);
  const one = measure("run", ["chain", events, "report"]);
  under(`The report on ${figure(one.megabytes)} MB (${cpu(one)})`, one.seconds, 5, "s");
  under("Peak memory, with the records", one.peakMegabytes, 1000, "MB");
  const facts = measure("run", ["chain", events, "facts"]);
  line(`Summary and facts: ${told(facts)}, and ${figure(facts.peakMegabytes)} MB`);
  if (!tenfold) return;

  heading(`One chain of ${figure(10 * events)} events`);
  const ten = measure(
    "run",
    ["chain", 10 * events, "report"],
    `--max-old-space-size=${Math.floor(totalmem() / 2 ** 21)}`,
  );
  under(`The report, in ${told(ten)}`, ten.seconds / one.seconds, 12, "times as long");
  under(`Peak memory, at ${figure(ten.peakMegabytes)} MB`, ten.peakMegabytes / one.peakMegabytes, 10, "times as much");
}

function judgeFromFile(events: number): Promise<void> {
  return inNewFolder(async (folder) => {
    const file = join(folder, "chain.json");
    writeFileSync(file, encodeOtlpJson(chain(events)));
    heading(`The same chain from ${figure(statSync(file).size / 1e6)} MB of OTLP JSON`);
    const [parsing, analysing] = [measure("parseFile", [file]), measure("analyzeFile", [file])];
    line(`Reading and JSON.parse: ${told(parsing)}`);
    under(`Reading and the report, in ${told(analysing)}`, analysing.seconds / parsing.seconds, 8, "times as long");
    under("Peak memory", analysing.peakMegabytes, 1000, "MB");
  });
}

function judgeGrowth(events: number): void {
  heading("The time for each byte, at ten times the size");
  for (const shape of Object.keys(SHAPES)) {
    const [tenth, all] = [events / 10, events].map((size) => measure("run", [shape, size, "report"]));
    const [before, after] = [tenth, all].map((run) => `${figure(run.megabytes)} MB in ${told(run)}`);
    const growth = all.seconds / all.megabytes / (tenth.seconds / tenth.megabytes);
    under(`${shape}, from ${before} to ${after}`, growth, NEARLY_LINEAR, "times as long");
  }
}

function judgeQuestions(events: number): void {
  heading("Questions about different steps of the analysed chain");
  for (const { name, asked } of measure("questions", [events])) {
    const ms = (share: number, time: keyof Took): number => 1000 * (quantile(asked, share, (one) => one[time]) ?? 0);
    const size = figure(quantile(asked, 0.5, (one) => one.events) ?? 0);
    const figures = `${asked.length} answers of a median ${size} events, slowest ${figure(ms(1, "seconds"))} ms`;
    under(`${name}, p95 (${figures}; CPU p95 ${figure(ms(0.95, "cpuSeconds"))} ms)`, ms(0.95, "seconds"), 100, "ms");
  }
}

function judgeSmallRuns(): void {
  heading("Summary and facts of small runs, on one warm thread and with no store");
  for (const kind of ["ingest traffic", "conversations"] as const) {
    const { runs, spans, seconds, cpuSeconds } = measure("smallRuns", [kind]);
    const figures = `${figure(runs)} runs, CPU ${figure((1e6 * cpuSeconds) / spans)} µs a span`;
    if (kind === "ingest traffic") atLeast(`${kind} (${figures})`, spans / seconds, 5000, "spans/s");
    else line(`${kind} (${figures}): ${figure(spans / seconds)} spans/s`);
  }
}

const cpu = ({ cpuSeconds }: Took): string => `CPU ${figure(cpuSeconds)} s`;
const told = (took: Took): string => `${figure(took.seconds)} s (${cpu(took)})`;

/** In a process of its own, so that it starts cold and its peak memory is its own. */
function measure<Name extends keyof Measures>(
  name: Name,
  args: Parameters<Measures[Name]>,
  nodeOptions = process.env.NODE_OPTIONS,
): ReturnType<Measures[Name]> {
  const command = ["bench/run.mjs", "analysis", "--measure", JSON.stringify([name, ...args])];
  const env = { ...process.env, NODE_OPTIONS: nodeOptions };
  return JSON.parse(
    execFileSync(process.execPath, command, { env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }),
  );
}
