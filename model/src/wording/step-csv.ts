import type { StepSummary } from "../across/facts.ts";
import type { FoundStep, UnseenRuns } from "../across/search.ts";
import { isoTime } from "../plumbing/moment.ts";
import type { Resource } from "../run/details.ts";
import { argumentWords, differenceWords, unseenRunsGaps } from "./phrases.ts";

type Row = StepSummary & { run: Omit<FoundStep["run"], "traceId"> };

const NO_RUN: Row["run"] = { id: "", name: "" };

const resources = (list: Resource[]): string =>
  list.map(({ id, version }) => (version === undefined ? id : `${id}@${version}`)).join(" ");

const COLUMNS: Record<string, (step: Row) => string | number | boolean | undefined> = {
  time: ({ start }) => (start === null ? "" : isoTime(start)),
  run: ({ run }) => run.id,
  run_name: ({ run }) => run.name,
  service: ({ run }) => run.service,
  agent: ({ run, actor }) => actor ?? run.agent,
  step: ({ step }) => step,
  event: ({ event }) => event,
  kind: ({ kind }) => kind,
  name: ({ name }) => name,
  version: ({ version }) => version,
  status: ({ status }) => status,
  preview: ({ preview }) => preview,
  error: ({ error }) => error,
  reads: ({ reads }) => resources(reads),
  writes: ({ writes }) => resources(writes),
  resources_inferred: ({ resourcesInferred }) => resourcesInferred,
  effect_basis: ({ effect }) => effect?.basis,
  reversibility: ({ effect }) => effect?.reversibility,
  target: ({ effect }) => effect?.target,
  idempotency_key: ({ effect }) => effect?.idempotencyKey,
  deduplicated: ({ effect }) => effect?.deduplicated,
  sandbox: ({ effect }) => effect?.sandbox,
  permission: ({ effect }) => effect?.permission,
  lease: ({ lease }) => lease,
  approval: ({ effect }) => effect?.approval,
  approved_by: ({ effect }) => effect?.approvedBy,
  approval_differences: ({ effect }) => differenceWords(effect?.approvalDifferences ?? []),
  approval_not_compared: ({ effect }) => argumentWords(effect?.approvalNotCompared ?? []),
  inferred_shortfall: ({ effect }) => effect?.shortfall,
  findings: ({ effect }) =>
    effect?.findings?.map(({ rule, check = rule, severity }) => `${check} (${severity})`).join(", "),
  arguments: ({ effect }) => effect?.arguments,
};

/** The byte order mark makes a spreadsheet read the file as UTF-8. */
export const STEP_CSV_HEADER = `\ufeff${Object.keys(COLUMNS).join(",")}\r\n`;

export function stepCsvRow(step: Row): string {
  return `${Object.values(COLUMNS).map((column) => cell(`${column(step) ?? ""}`))}\r\n`;
}

/** Without a word of what is missing, a short list would pass for the whole. */
export function gapCsvRow({ kind, message }: { kind: string; message: string }, run = NO_RUN): string {
  return stepCsvRow({
    run,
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
  });
}

/** What closes a list across runs. */
export function unseenRunsCsv(runs: UnseenRuns): string {
  return unseenRunsGaps(runs)
    .map((gap) => gapCsvRow(gap))
    .join("");
}

/** Where a cell would be run as a formula. A spreadsheet in some locales starts a new cell at each semicolon. */
const BEFORE_FORMULA = /(?<=^|;)(?=[\s"]{0,200}[=+\-@＝＋－＠])/g;
/** It would be rounded, or lose its zeros, as a number. */
const LOOKS_NUMERIC = /^(?:0\d+|\d{12,}|\d+e\d+)$/i;

function cell(text: string): string {
  const line = text.replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, " ").trim();
  const inert = LOOKS_NUMERIC.test(line) ? `'${line}` : line.replace(BEFORE_FORMULA, "'");
  return inert === "" ? "" : `"${inert.replaceAll('"', '""')}"`;
}
