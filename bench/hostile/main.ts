// Whether any text costs more than linear time, from reading a file to the answers about its run.
// Usage: npm run bench -- hostile [LENGTH] [PLACE,...]
import { createSecretKey } from "node:crypto";
import { analyze, answer, exportAnalysis } from "@headwater/analyzer";
import { createRedactor, readTraceFile } from "@headwater/collector";
import { reportStory } from "../../cli/src/stories/report.ts";
import { whyStory } from "../../cli/src/stories/why.ts";
import { layOut } from "../../cli/src/terminal/story.ts";
import { cpuSeconds } from "../support/timing.ts";
import { PLACES, type Place, transcriptWith } from "./places.ts";
import { TEXTS } from "./texts.ts";

/** Four times the text takes 4 times as long if it is linear, and 16 if quadratic. */
const SUSPECT_GROWTH = 8;
/** Below this, a collection of garbage is as likely a cause. */
const NOISE_SECONDS = 0.06;
const SLOWEST_SHOWN = 15;

const [length = "25000", only] = process.argv.slice(2);
const redactor = createRedactor(createSecretKey(Buffer.alloc(32)));
const telling = { all: true, command: (): string => "" };

function answerAll(bytes: Uint8Array): void {
  const [{ records }] = readTraceFile({ name: "run.json", bytes }).batches;
  const analysis = analyze("run", records.map(redactor.record));
  analysis.summary();
  analysis.facts();
  for (const ask of ["brief", "opening"] as const) answer(analysis, { ask, query: {} });
  analysis.diff(analysis.outline());
  for (const format of ["prov", "csv"] as const) exportAnalysis(analysis, format);
  const story = [...reportStory(analysis.report(), telling), ...whyStory(analysis.why(), telling)];
  layOut(story, { width: 100, colour: false });
}

function secondsFor(text: string, places: Place[]): number {
  const bytes = transcriptWith(text, places);
  return cpuSeconds(() => answerAll(bytes));
}

// The last case has the text everywhere, so that each step repeats what earlier ones said.
const cases = only ? [only.split(",") as Place[]] : [...PLACES.map((place) => [place]), PLACES];
const results: { seconds: number; isSuspect: boolean; line: string }[] = [];
for (const places of cases) {
  for (const [name, ofLength] of TEXTS) {
    const measure = (): number[] => [1, 4].map((times) => secondsFor(ofLength(times * Number(length)), places));
    const grows = ([short, long]: number[]): boolean => long > NOISE_SECONDS && long > SUSPECT_GROWTH * short;
    const first = measure();
    const [short, long] = grows(first) ? measure() : first;
    const line = `${places === PLACES ? "everywhere" : places}, ${name}: ${short.toFixed(3)} s, then ${long.toFixed(3)} s`;
    results.push({ seconds: long, isSuspect: grows([short, long]), line });
    if (grows([short, long])) console.log(`Over linear: ${line}`);
  }
}
const suspects = results.filter(({ isSuspect }) => isSuspect).length;
console.log(`${suspects} of ${results.length} cases grew over ${SUSPECT_GROWTH} times with 4 times the text. Slowest:`);
for (const { line } of results.sort((a, b) => b.seconds - a.seconds).slice(0, SLOWEST_SHOWN)) console.log(`  ${line}`);
if (suspects > 0) process.exitCode = 1;
