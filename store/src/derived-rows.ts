// A run's summary and facts as rows. A long run has many, so this is made to run in a worker thread.
import { createHash, randomUUID } from "node:crypto";
import { type CauseSignature, type RunFacts, type RunSummary, searchForm } from "@headwater/model";
import type { StoredRun } from "./run-membership.ts";
import { timeColumn } from "./time.ts";

export interface DerivedRows {
  /** Columns of `runs`. */
  run: object;
  /** JSONEachRow. */
  steps: Uint8Array;
  findings: Uint8Array;
}

const NO_FACTS: RunFacts = { steps: [], findings: [], cause: null, models: [], measures: {}, progress: [], traits: [] };

export function derivedRows(
  project: string,
  run: StoredRun,
  summary: RunSummary,
  facts = NO_FACTS,
  firstView: Record<string, string> = {},
): DerivedRows {
  const key = { project, run_id: run.id, edition: randomUUID() };
  const listedAt = timeColumn(summary.start ?? `${run.receivedAt}`);
  const steps = facts.steps.map(({ tags, values, causes, text, ...step }) => ({
    // Not `...key`: V8 is slow to add many fields to an object that begins with a spread.
    project,
    run_id: key.run_id,
    edition: key.edition,
    step: step.step,
    event: step.event,
    at: step.start === null ? listedAt : timeColumn(step.start),
    ended_at: step.end === null ? listedAt : timeColumn(step.end),
    timed: step.start !== null,
    kind: step.kind,
    name: step.name,
    status: step.status,
    recovered: step.recovered,
    effect: step.effect !== undefined,
    version: step.version,
    lease: step.lease,
    tags,
    reads: step.reads.map(({ id, version = "" }) => ({ id, version })),
    writes: step.writes.map(({ id, version = "" }) => ({ id, version })),
    used: values.map(searchForm),
    causes,
    text: searchForm(text),
    summary: JSON.stringify(step),
  }));
  const findings = facts.findings.map((finding, place) => ({ ...key, place, ...finding }));
  return {
    run: {
      ...key,
      listed_at: listedAt,
      ended_at: summary.end ? timeColumn(summary.end) : listedAt,
      timed: summary.start !== null,
      source_index: Number.isSafeInteger(summary.source?.index) ? summary.source?.index : 0,
      status: summary.status,
      service: summary.service,
      agent: summary.agent,
      task: summary.task,
      version: facts.version,
      models: facts.models,
      measures: Object.fromEntries(Object.entries(facts.measures).filter(([, value]) => Number.isFinite(value))),
      progress: facts.progress,
      traits: facts.traits,
      incident: facts.cause ? incidentId(facts.cause.signature) : "",
      lookalike: facts.lookalike && incidentId(facts.lookalike),
      cause: facts.cause ? JSON.stringify(facts.cause) : "",
      text: searchForm([summary.name, run.id, summary.headline].join("\n")),
      summary: JSON.stringify(summary),
      first_view: firstView,
    },
    steps: wellFormedRows(steps),
    findings: wellFormedRows(findings),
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
