// How answers speak of events, so that every report and screen uses the same words.

import type { IncidentList } from "../across/incidents.ts";
import type { UnseenRuns } from "../across/search.ts";
import { oneLine, plural } from "../plumbing/text.ts";
import type { ApprovalDifference } from "../run/approval.ts";
import type { FailureClass } from "../run/attribution.ts";
import type { Evidence } from "../run/edge.ts";
import type { RunEvent } from "../run/event.ts";
import type { Gap } from "../run/gap.ts";

type Named = Pick<RunEvent, "step" | "kind" | "name" | "subject" | "role" | "actor">;

/** "step 12 (get_order)" */
export function stepName(event: Named): string {
  if (event.step) return `step ${event.step} (${labelOf(event)})`;
  return `${event.kind === "other" ? "span" : event.kind} "${oneLine(event.name, 60)}"`;
}

function labelOf({ kind, role, actor, name, subject }: Named): string {
  if (kind === "model") return actor ? `${oneLine(actor, 40)}'s model call` : "a model call";
  if (kind === "output") return "the reply";
  if (kind !== "input") return oneLine(name, 60) + (subject ? `: ${subject}` : "");
  if (role === "system") return "the instructions";
  return role === "agent" ? "an agent's message" : `${oneLine(actor ?? "the person", 40)}'s message`;
}

/** A step's label where steps are set side by side. An approval or a lease is often named after its tool. */
export function diffLabel(step: Named): string {
  const isPlain = ["tool", "validation", "model", "input", "output"].includes(step.kind) || step.name === step.kind;
  return isPlain ? labelOf(step) : `${labelOf(step)} (${step.kind})`;
}

const MAX_DIFFERENCES_TOLD = 5;

/** 'amount was 950.25 in the request and 95025 in the effect' */
export function differenceWords(differences: ApprovalDifference[]): string {
  const shown = (value: unknown): string => oneLine(JSON.stringify(value), 220);
  const words = differences
    .slice(0, MAX_DIFFERENCES_TOLD)
    .map(
      ({ path, asked, used }) =>
        `${oneLine(path.slice(1), 60)} was ${shown(asked)} in the request and ${shown(used)} in the effect`,
    );
  return [...words, ...(differences.length > MAX_DIFFERENCES_TOLD ? ["more differ"] : [])].join("; ");
}

/** "amount and payee/iban" */
export function argumentWords(paths: string[]): string {
  return listed(
    paths.map((path) => oneLine(path.slice(1), 60) || "the input"),
    MAX_DIFFERENCES_TOLD,
  );
}

/** What an absence can be said of: nothing is known of what was erased. */
export function whatIsKnown(gaps: Pick<Gap, "kind">[]): string {
  return gaps.some(({ kind }) => kind === "content-erased") ? "What erasure has left" : "The trace";
}

/** What an answer across runs may lack. */
export function unseenRunsGaps({ erasedRuns, unanalysedRuns }: UnseenRuns): { kind: string; message: string }[] {
  const erased = `Erasure took records or their content from ${plural(erasedRuns, "run")} in this range`;
  const unanalysed = `${plural(unanalysedRuns, "run")} that may be in this range could not be analysed`;
  return [
    ...(erasedRuns > 0 ? [{ kind: "content-erased", message: `${erased}, so matches may be missing.` }] : []),
    ...(unanalysedRuns > 0 ? [{ kind: "not-analysed", message: `${unanalysed}, so matches may be missing.` }] : []),
  ];
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** "a, b and c", or "a, b, c and 4 more". */
export function listed(items: string[], most = 3): string {
  const shown = items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length <= 1 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

/** The parts of a why report that are made of statements, with their headings, in the order of a page. */
export const WHY_PARTS = [
  ["findings", "Findings"],
  ["experiments", "What experiments show"],
  ["trigger", "What set it off"],
  ["grounds", "On what grounds"],
  ["authorization", "On whose authority"],
  ["priorAttempts", "Earlier attempts"],
  ["idempotency", "Whether it was a repeat"],
  ["worldState", "What it relied on"],
  ["result", "How it ended"],
] as const;

/** What each class of failure means, in words that stand alone. */
export const FAILURE_CLASSES: Record<Exclude<FailureClass, "unknown">, string> = {
  specification: "A request was wrong or misunderstood",
  permission: "Permission was lacking",
  "transient-tool": "A tool was unavailable for a time",
  "permanent-tool": "A tool rejected the call, or broke",
  resource: "Something needed was missing or ran out",
  world: "Something that the run relied on changed",
  verification: "Work went unchecked, or failed a check",
  timeout: "Time ran out",
  "human-rejection": "A person said no",
  "misread-observation": "The agent misread what it was given",
  "invented-value": "The agent used a value with no source",
  steering: "The agent followed a third party's text",
};

export function incidentTotals({
  runs,
  failed,
  flagged,
  unexplained,
}: Pick<IncidentList, "runs" | "failed" | "flagged" | "unexplained">): string {
  const count = (number: number): string => number.toLocaleString("en");
  const causes =
    failed > 0
      ? `: ${count(failed - unexplained)} filed under an incident, and ${count(unexplained)} with only a lead`
      : "";
  const others =
    flagged > 0 ? ` ${count(flagged)} that did not fail ${flagged === 1 ? "needs" : "need"} attention.` : "";
  return `${count(failed)} of ${plural(runs, "run")} failed${causes}.${others}`;
}

/** What goes before the steps that a value may have been copied from, where none of them clearly wins. */
export function doubtWords(alternatives: unknown[]): string {
  return alternatives.length > 1 ? "Copied from one of these" : "Perhaps copied from";
}

/** What follows a value that an edge only may have carried. */
export function doubtMark({ oneOf }: Evidence): string {
  if (oneOf === undefined) return "";
  return oneOf > 1 ? ` (one of ${oneOf} possible sources)` : " (a possible source)";
}
