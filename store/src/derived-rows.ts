// A run's summary and facts as rows. A long run has many, so this is made to run in an analysis process.
import { createHash, randomUUID } from "node:crypto";
import { type CauseSignature, type RunFacts, type RunSummary, searchForm } from "@headwater/model";
import type { StoredRun } from "./run-membership.ts";
import { hourOf, stepRow } from "./step-rows.ts";
import { timeColumn } from "./time.ts";

export interface DerivedRows {
  /** Columns of `runs`. */
  run: object;
  /** JSONEachRow. */
  steps: Uint8Array;
}

const NO_FACTS: RunFacts = { steps: [], findings: [], cause: null, models: [], measures: {}, progress: [], traits: [] };

/** The steps that a search for a tool looks at. */
export const TOOL_KINDS = ["tool", "validation"];

export function derivedRows(
  project: string,
  generation: bigint,
  run: StoredRun,
  summary: RunSummary,
  facts = NO_FACTS,
  firstView: Record<string, string> = {},
): DerivedRows {
  const edition = { project, run_id: run.id, generation: `${generation}`, edition: randomUUID() };
  const listedAt = timeColumn(summary.start ?? `${run.receivedAt}`);
  const tools = facts.steps.filter(({ kind }) => TOOL_KINDS.includes(kind)).map(({ name }) => name.toWellFormed());
  return {
    run: {
      ...edition,
      step_count: facts.steps.length,
      step_hours: [...new Set(facts.steps.map(hourOf))],
      listed_at: listedAt,
      ended_at: summary.end ? timeColumn(summary.end) : listedAt,
      timed: summary.start !== null,
      erased: facts.erased,
      source_index: Number.isSafeInteger(summary.source?.index) ? summary.source?.index : 0,
      status: summary.status,
      service: summary.service,
      agent: summary.agent,
      task: summary.task,
      version: facts.version,
      models: facts.models,
      tools: [...new Set(tools)],
      findings: [...new Set(facts.findings.map(({ rule }) => rule))],
      measures: Object.fromEntries(Object.entries(facts.measures).filter(([, value]) => Number.isFinite(value))),
      progress: facts.progress,
      traits: facts.traits,
      incident: facts.cause ? incidentId(facts.cause.signature) : "",
      lookalike: facts.lookalike && incidentId(facts.lookalike),
      clear_cause: facts.cause?.signature.clear,
      surface: facts.cause?.surface,
      cause: facts.cause ? JSON.stringify(facts.cause) : "",
      text: searchForm([summary.name, run.id, summary.headline].join("\n")),
      summary: JSON.stringify(summary),
      first_view: firstView,
    },
    steps: wellFormedRows(facts.steps.map((step) => stepRow(edition, listedAt, step))),
  };
}

export function incidentId({ clear, agent, place, reason, detail }: CauseSignature): string {
  return createHash("sha256")
    .update(JSON.stringify([clear, agent, place, reason, detail]))
    .digest("hex")
    .slice(0, 12);
}

export function wellFormedRows(rows: object[]): Buffer {
  const mend = (_key: string, value: unknown): unknown => (typeof value === "string" ? value.toWellFormed() : value);
  const lineOf = (row: object): string => {
    // A replacer is slow and seldom needed: a lone surrogate always shows as an escape.
    const line = JSON.stringify(row);
    return line.includes("\\ud") ? JSON.stringify(row, mend) : line;
  };
  return Buffer.concat(rows.map((row) => Buffer.from(`${lineOf(row)}\n`)));
}
