// The analyzer's targets. They are judged by the clock, and the processor time of all threads stands beside it.
import { execFileSync, spawnSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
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
export async function judgeAnalysis(events: number, tenfold: boolean): Promise<void> {
  await judgeCommand(events, tenfold);
  judgeInMemory(events);
  judgeGrowth(events);
  judgeQuestions(events);
  judgeSmallRuns();
}

/** The built command, with no flag for Node, and from start to exit. */
export function judgeCommand(events: number, tenfold: boolean): Promise<void> {
  return inNewFolder(async (folder) => {
    const report = (): Timed => timed("dist/headwater.js", "analyze", "--json", folder);
    const [file] = writeChain(folder, events, events);
    heading(`A chain of ${figure(events)} events, from ${figure(statSync(file).size / 1e6)} MB of OTLP JSON`);
    const [parsing, one] = [timed("-e", 'JSON.parse(fs.readFileSync(process.argv[1], "utf8"))', file), report()];
    line(`Reading and JSON.parse: ${told(parsing)}`);
    under(`analyze --json, in ${told(one)}`, one.seconds / parsing.seconds, 6, "times as long");
    under("Peak memory", one.peakMegabytes, 1000, "MB");
    if (!tenfold) return;

    writeChain(folder, 10 * events, events);
    heading(`A chain of ${figure(10 * events)} events, from ten such files`);
    const ten = report();
    under(`analyze --json, in ${told(ten)}`, ten.seconds / one.seconds, 12, "times as long");
    under("Peak memory", ten.peakMegabytes, 3000, "MB");
  });
}

function writeChain(folder: string, events: number, eventsInFile: number): string[] {
  const records = chain(events);
  const files = Array.from({ length: events / eventsInFile }, (_, at) => join(folder, `${at}.json`));
  for (const file of files)
    writeFileSync(file, encodeOtlpJson(records.splice(0, file === files.at(-1) ? records.length : eventsInFile)));
  return files;
}

function judgeInMemory(events: number): void {
  heading("The same chain, from records in memory");
  for (const answer of ["report", "facts"] as const) {
    const run = measure("run", ["chain", events, answer]);
    line(`The ${answer}: ${told(run)}, and ${figure(run.peakMegabytes)} MB with the records`);
  }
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
): ReturnType<Measures[Name]> {
  const command = ["bench/run.mjs", "analysis", "--measure", JSON.stringify([name, ...args])];
  return JSON.parse(
    execFileSync(process.execPath, command, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }),
  );
}

type Timed = Took & { peakMegabytes: number };

const TELL_USAGE = `data:text/javascript,import { writeSync } from "node:fs";
  process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

/** Runs Node with these arguments, and throws its output away. */
function timed(...args: string[]): Timed {
  const began = performance.now();
  const { status, output } = spawnSync(process.execPath, ["--import", TELL_USAGE, ...args], {
    stdio: ["ignore", "ignore", "inherit", "pipe"],
  });
  const seconds = (performance.now() - began) / 1000;
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed.`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(`${output[3]}`);
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMegabytes: (maxRSS * 1024) / 1e6 };
}
