import { type Diff, type DiffRow, type DiffStep, diffLabel, type Json, listed, oneLine } from "@headwater/model";

type Partings = Pick<Diff, "summary" | "firstDivergence" | "firstEffectDivergence" | "firstResultDivergence">;

/** Where the runs part, in words. */
export function partings(rows: DiffRow[]): Partings {
  const first = (test: (row: DiffRow) => boolean): Diff["firstDivergence"] => {
    const row = rows.findIndex(test);
    return row < 0 ? null : { row, message: describe(rows, row, test) };
  };
  const choice = first(isChoice);
  const effect = first(changesOtherwise);
  const result = first((row) => row.change === "result");
  return {
    summary: summarize(rows, choice, effect, result),
    firstDivergence: choice,
    firstEffectDivergence: effect,
    firstResultDivergence: result,
  };
}

function isChoice({ change }: DiffRow): boolean {
  return change === "arguments" || change === "unmatched";
}

function changesOtherwise(row: DiffRow): boolean {
  const [a, b] = [tookEffect(row.a), tookEffect(row.b)];
  const hasOtherValues = isChoice(row) || (row.change === "inherited" && !row.onlyNewIds) || row.amounts !== undefined;
  return hasOtherValues ? a || b : row.change !== "moved" && a !== b;
}

function tookEffect(step: DiffStep | null): boolean {
  return step?.effect === true && step.status !== "error";
}

function summarize(rows: DiffRow[], ...[choice, effect, result]: Diff["firstDivergence"][]): string {
  if (rows.every(({ change }) => change === "same")) return "No step differs.";
  const order = rows.some(({ change }) => change === "moved") ? ", though some came in another order" : "";
  const answered = result && result.row < (choice?.row ?? rows.length) ? result : null;
  const sentences = [
    choice ? choice.message : `No call was chosen differently${order}.`,
    answered && `${choice ? "Before that," : "But"} ${answered.message}`,
    effect &&
      effect.row !== choice?.row &&
      effect.row !== answered?.row &&
      `The first difference in effects: ${effect.message}`,
    choice && !effect && "No effect that went through was chosen differently.",
    !effect && !answered && "If the outcomes differ, look at what was said.",
  ];
  return sentences.filter(Boolean).join(" ");
}

function describe(rows: DiffRow[], at: number, counts: (row: DiffRow) => boolean): string {
  const { a, b, change, arguments: differing = [], amounts } = rows[at];
  if (a && b) {
    const steps = `(A step ${a.step}, B step ${b.step})`;
    if (amounts) return `Both ${did(a)} ${steps}, but in its result ${listed(amounts.map(bothValues), 2)}.`;
    if (change === "result" || (a.status !== b.status && rows[at].onlyNewIds)) {
      const both = `${diffLabel(a)} ${steps}`;
      const ending = ({ status }: DiffStep): string =>
        status === "error" ? "failed" : status === "ok" ? "succeeded" : "has no result";
      return a.status === b.status
        ? `${both} gave different results.`
        : `${both} ${ending(a)} in A and ${ending(b)} in B.`;
    }
    const source = change === "inherited" ? " Each run copied its own from an earlier result." : "";
    return `Both ${did(a)} ${steps}, but ${listed(differing.map(bothValues), 2)}.${source}`;
  }
  const [own, other] = a ? (["a", "b"] as const) : (["b", "a"] as const);
  const ran = (side: "a" | "b", step: DiffStep | null): string =>
    `${side.toUpperCase()} ${step && did(step)} at step ${step?.step}`;
  if ((a ?? b)?.status === "error")
    return `${ran(own, a ?? b)}, which failed. ${other.toUpperCase()} has no such step.`;
  // What the other run did before the two are next in line.
  const next = rows
    .slice(at)
    .find((row) => (row[other] && row.change === "unmatched" && counts(row)) || isSharedCall(row));
  const instead =
    next?.change === "unmatched" ? `where ${ran(other, next[other])}` : `and ${other.toUpperCase()} did not`;
  return `${ran(own, a ?? b)}, ${instead}.`;
}

/** Steps that are no calls are often named after the tool that they concern, and must not read as running it. */
const DEEDS: Partial<Record<DiffStep["kind"], string>> = {
  approval: "asked for approval of",
  wait: "began the wait",
  world: "received the world event",
};

function did({ kind, name }: DiffStep): string {
  const deed = kind === "tool" || kind === "validation" ? "ran" : (DEEDS[kind] ?? `recorded the ${kind}`);
  return `${deed} ${oneLine(name, 60)}`;
}

function isSharedCall({ a, b }: DiffRow): boolean {
  return b !== null && (a?.kind === "tool" || a?.kind === "validation");
}

function bothValues({ path, a, b }: { path: string; a?: Json; b?: Json }): string {
  return `${path || "the input"} is ${shown(a)} in A and ${shown(b)} in B`;
}

function shown(value: Json | undefined): string {
  return value === undefined ? "absent" : oneLine(JSON.stringify(value), 80);
}
