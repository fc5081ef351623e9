import { type Gap, STEP_CSV_HEADER, type StepSummary, stepCsvRow } from "@headwater/model";
import type { Analysis } from "../analysis.ts";

/** The ledger's rows for one run, in its order. */
export function effectsCsv(analysis: Analysis): string {
  const run = analysis.summary();
  const { gaps } = analysis.report();
  const erased = new Set(gaps.flatMap(({ kind, events }) => (kind === "content-erased" ? events : [])));
  const effects = analysis
    .facts()
    .steps.filter(({ effect }) => effect)
    .map((step) => (erased.has(step.event) ? { ...step, preview: "[erased]" } : step));
  const rows = [...effects, ...gaps.filter(hidesEffects).map(noteOf)];
  return STEP_CSV_HEADER + rows.map((step) => stepCsvRow({ ...step, run })).join("");
}

/** Without a word of these, a short list would pass for the whole. */
function hidesEffects({ kind }: Gap): boolean {
  return kind === "content-erased" || kind === "event-limit";
}

function noteOf({ kind, message }: Gap): StepSummary {
  return {
    event: "",
    step: 0,
    kind: "other",
    name: `gap: ${kind}`,
    status: "unknown",
    start: null,
    end: null,
    preview: message,
    reads: [],
    writes: [],
    resourcesInferred: false,
  };
}
