// npm run bench -- analysis [--events COUNT] [--tenfold]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { encodeOtlpJson } from "@headwater/collector";
import { MEASURES } from "./measure.ts";
import { chain, SHAPES } from "./shapes.ts";

type Measures = typeof MEASURES;

const { values } = parseArgs({
  options: {
    events: { type: "string", default: "100000" },
    /** Also analyses a run ten times as long. A million events need about 8 GB. */
    tenfold: { type: "boolean" },
    /** How this program asks a copy of itself for one measure. */
    measure: { type: "string" },
  },
});
const events = Number(values.events);

function measure<Name extends keyof Measures>(
  name: Name,
  ...args: Parameters<Measures[Name]>
): ReturnType<Measures[Name]> {
  const heap = `--max-old-space-size=${Math.floor(totalmem() / 2 ** 21)}`;
  const command = [heap, import.meta.filename, "--measure", JSON.stringify([name, ...args])];
  return JSON.parse(
    execFileSync(process.execPath, command, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }),
  );
}

const whole = (number: number): string => Math.round(number).toLocaleString("en-US");
const row = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);

function heading(...cells: string[]): void {
  console.log();
  row(...cells);
  row(...cells.map(() => "---"));
}

function printOneRun(): void {
  heading("One chain", "Events", "Size", "Time", "Peak memory");
  for (const size of values.tenfold ? [events, 10 * events] : [events]) {
    for (const answer of size === events ? (["report", "facts"] as const) : (["report"] as const)) {
      const { megabytes, seconds, peakMegabytes } = measure("run", "chain", size, answer);
      const name = answer === "report" ? "`report`" : "`summary` and `facts`";
      row(name, whole(size), `${whole(megabytes)} MB`, `${seconds.toFixed(2)} s`, `${whole(peakMegabytes)} MB`);
    }
  }
}

function printFromFile(): void {
  const folder = mkdtempSync(join(tmpdir(), "headwater-bench-"));
  try {
    const file = join(folder, "chain.json");
    writeFileSync(file, encodeOtlpJson(chain(events)));
    const [parsing, analysing] = [measure("parseFile", file), measure("analyzeFile", file)];
    heading("OTLP JSON file", "`JSON.parse`", "Read, and `report`", "Ratio");
    row(
      `${whole(statSync(file).size / 1e6)} MB`,
      `${parsing.toFixed(2)} s`,
      `${analysing.toFixed(2)} s`,
      (analysing / parsing).toFixed(1),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Linear growth gives a ratio of 1, or less, since the smaller run pays as much for warming up. */
function printGrowth(): void {
  heading("Shape", "A tenth", "All", "Ratio of time a byte");
  for (const shape of Object.keys(SHAPES)) {
    const [tenth, all] = [events / 10, events].map((size) => measure("run", shape, size, "report"));
    const cells = [tenth, all].map(({ megabytes, seconds }) => `${whole(megabytes)} MB in ${seconds.toFixed(2)} s`);
    row(shape, ...cells, (all.seconds / all.megabytes / (tenth.seconds / tenth.megabytes)).toFixed(2));
  }
}

function printQuestions(): void {
  heading("Of the analysed chain", "Events in the answer", "Slowest of five");
  for (const question of measure("questions", events))
    row(question.name, whole(question.events), `${whole(question.ms)} ms`);
}

function printSmallRuns(): void {
  heading("`summary` and `facts` of small runs", "Runs", "Spans", "Size", "Spans a second");
  for (const kind of ["chains", "conversations"] as const) {
    const { runs, spans, megabytes, seconds } = measure("smallRuns", kind);
    row(kind, whole(runs), whole(spans), `${whole(megabytes)} MB`, whole(spans / seconds));
  }
}

if (values.measure) {
  const [name, ...args] = JSON.parse(values.measure) as [keyof Measures, ...unknown[]];
  console.log(JSON.stringify(Reflect.apply(MEASURES[name], undefined, args)));
} else if (!Number.isInteger(events) || events < 1000) {
  console.error("--events takes a whole number, 1000 or more.");
  process.exitCode = 2;
} else {
  console.log(`Processor time of all threads, on Node ${process.versions.node}.`);
  for (const print of [printOneRun, printFromFile, printGrowth, printQuestions, printSmallRuns]) print();
}
