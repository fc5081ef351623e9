import { readFileSync } from "node:fs";
import { analyze } from "@headwater/analyzer";
import { readTraceFile } from "@headwater/collector";

/** For each run in the file that has an effect: the share of the steps up to its last effect that the slice holds. */
export function printSliceSizes(file: string): void {
  const analyses = readTraceFile({ name: file, bytes: readFileSync(file) }).batches.map(({ records }) =>
    analyze("run", records),
  );
  const shares = analyses.flatMap((analysis) => {
    const { events, effects } = analysis.report();
    const last = events.find(({ id }) => id === effects.at(-1)?.event);
    if (!last?.step) return [];
    const size = (context: boolean): number =>
      analysis.slice({ causes: last.id, context }).events.filter(({ step }) => step).length;
    return { strong: size(false), all: size(true), before: last.step, steps: events.filter(({ step }) => step).length };
  });
  console.log(`\n${shares.length} of ${analyses.length} runs have an effect. The slice of the last one holds:\n`);
  console.log("| Following | Share of | P10 | P25 | Median | P75 | P90 |\n|---|---|---|---|---|---|---|");
  for (const [edges, size] of [
    ["strong edges", "strong"],
    ["`context` too", "all"],
  ] as const) {
    for (const [whole, total] of [
      ["the run", "steps"],
      ["the steps up to it", "before"],
    ] as const) {
      const sorted = shares.map((run) => run[size] / run[total]).sort((a, b) => a - b);
      const cells = [0.1, 0.25, 0.5, 0.75, 0.9].map(
        (rank) => `${Math.round(100 * sorted[Math.floor(rank * sorted.length)])}%`,
      );
      console.log(`| ${edges} | ${whole} | ${cells.join(" | ")} |`);
    }
  }
}
