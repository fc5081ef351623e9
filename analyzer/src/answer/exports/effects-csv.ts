import { type Gap, gapCsvRow, STEP_CSV_HEADER, stepCsvRow } from "@headwater/model";
import type { Analysis } from "../../analysis.ts";

/** The ledger's rows for one run, in its order. */
export function effectsCsv(analysis: Analysis): string {
  const run = analysis.summary();
  const { gaps } = analysis.report();
  const erased = new Set(gaps.flatMap(({ kind, events }) => (kind === "content-erased" ? events : [])));
  const effects = analysis
    .facts()
    .steps.filter(({ effect }) => effect)
    .map((step) => (erased.has(step.event) ? { ...step, preview: "[erased]" } : step));
  const rows = effects.map((step) => stepCsvRow({ ...step, run }));
  const notes = gaps.filter(hidesEffects).map((gap) => gapCsvRow(gap, run));
  return STEP_CSV_HEADER + [...rows, ...notes].join("");
}

function hidesEffects({ kind }: Gap): boolean {
  return kind === "content-erased" || kind === "event-limit";
}
