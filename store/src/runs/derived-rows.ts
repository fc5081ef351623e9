// A run's summary and facts as rows. A long run has many, so this is made to run in an analysis process.

import { createHash } from "node:crypto";
import {
  ANY_ATTRIBUTE,
  type CauseSignature,
  ONLY_HANDSHAKE,
  type RunFacts,
  type RunSummary,
  type Spectrum,
  searchForm,
} from "@headwater/model";
import { timeColumn } from "../engine/time.ts";
import { reviewColumns } from "../search/reviews.ts";
import type { StoredRun } from "./run-membership.ts";
import { bearingOn, MOST_TRAITS } from "./spectrum.ts";
import { type Amendment, type WrittenSteps, withSteps } from "./step-edition.ts";
import { stepRow } from "./step-rows.ts";

export interface DerivedRows {
  /** Columns of `runs`. */
  run: object;
  /** JSONEachRow. */
  steps: Uint8Array;
  /** Absent if the steps are a whole edition. */
  amendment?: Amendment;
  /** The task, if the run is evidence of how that goes. */
  trialOf?: string;
}

interface Circumstances {
  /** The evidence that the analysis had. */
  spectrum?: Spectrum;
  /** Why there was no analysis. */
  refusal?: string;
  /** Answers that are stored, so that they need no analysis. */
  view?: Record<string, string>;
  /** The edition to amend. `facts` may then leave out steps that are as they were. */
  before?: WrittenSteps;
  mayGrow?: boolean;
}

const NO_FACTS: RunFacts = {
  steps: [],
  findings: [],
  sources: [],
  causes: [],
  models: [],
  attributes: [ANY_ATTRIBUTE],
  spending: [],
  measures: {},
  progress: [],
  traits: [],
};

export function derivedRows(
  project: string,
  generation: bigint,
  run: StoredRun,
  summary: RunSummary,
  facts = NO_FACTS,
  { spectrum, refusal, view, before, mayGrow = false }: Circumstances = {},
): { rows: DerivedRows; written: WrittenSteps } {
  const count = before ? summary.counts.steps : facts.steps.length;
  const { written, changed } = withSteps(facts.steps, count, { before, mayGrow });
  const edition = { project, run_id: run.id, generation: `${generation}`, edition: written.edition };
  // A score is no sign of life, but it may come before anything else of its run.
  const listedAt = timeColumn(summary.start ?? `${run.receivedAt || run.through}`);
  const [cause] = facts.causes;
  const incidents = facts.causes.map(({ signature }) => incidentId(signature));
  const rows = {
    run: {
      ...edition,
      step_count: count,
      step_hours: [...new Set(written.hours)],
      listed_at: listedAt,
      ended_at: summary.end ? timeColumn(summary.end) : listedAt,
      timed: summary.start !== null,
      erased: facts.erased,
      source_index: Number.isSafeInteger(summary.source?.index) ? summary.source?.index : 0,
      status: summary.status,
      attention: summary.attention !== undefined,
      handshake: summary.headline === ONLY_HANDSHAKE,
      low_score: summary.hasLowScore,
      ...reviewColumns(summary),
      service: summary.service,
      agent: summary.agent,
      task: summary.task,
      version: facts.version,
      models: facts.models,
      user: facts.user,
      attributes: facts.attributes,
      spending: facts.spending.map((line) => ({ ...line, at: timeColumn(line.at) })),
      tools: [...new Set(written.tools)].filter((name) => name !== undefined),
      findings: [...new Set(facts.findings.map(({ rule }) => rule))],
      measures: Object.fromEntries(Object.entries(facts.measures).filter(([, value]) => Number.isFinite(value))),
      progress: facts.progress,
      traits: facts.traits.slice(0, MOST_TRAITS + 1),
      sources: facts.sources.map(({ check = "", model = "", ...record }) => ({ ...record, check, model })),
      incident: incidents[0] ?? "",
      incidents,
      grave_incidents: incidents.filter((_, at) => facts.causes[at].severity === "high"),
      lookalike: facts.lookalike && incidentId(facts.lookalike),
      clear_cause: cause?.signature.clear,
      surface: cause?.surface,
      causes: facts.causes.map(({ flagged: _, ...shown }) => JSON.stringify(shown)),
      flagged: facts.causes.map(({ flagged }) => flagged),
      text: searchForm([summary.name, run.id, summary.headline].join("\n")),
      summary: JSON.stringify(summary),
      spectrum: spectrum && JSON.stringify({ ...bearingOn(facts.traits, spectrum), revision: run.revision }),
      refusal,
      first_view: view,
    },
    steps: wellFormedRows(changed.map((step) => stepRow(edition, listedAt, step))),
    amendment: before && { edition: written.edition, steps: changed.map(({ step }) => step), count },
    trialOf: "passed" in facts.measures ? summary.task?.toWellFormed() : undefined,
  };
  return { rows, written };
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
