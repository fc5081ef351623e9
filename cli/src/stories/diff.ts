import {
  type Diff,
  type DiffRow,
  type DiffStep,
  diffLabel,
  oneLine,
  plural,
  type Run,
  readable,
} from "@headwater/model";
import { indented, type Line, type Story, section } from "../terminal/story.ts";
import { bullet, capped, type Listing, statusWords } from "./parts.ts";
import { wordsFor } from "./words-for.ts";

const MARKS: Record<DiffRow["change"], string> = {
  same: "the same",
  reworded: "reworded",
  moved: "at another point in the other run",
  inherited: "other values, from earlier results",
  result: "another result",
  arguments: "other arguments",
  unmatched: "only here",
  "extra-talk": "only here",
};

export function diffStory(diff: Diff, listing: Listing): Story {
  const { a, b, rows, summary, caveats, firstDivergence } = diff;
  const calls = rows.filter((row) => listing.all || !isTalk(row));
  const parting = firstDivergence ? rows[firstDivergence.row] : undefined;
  const shared = listing.all
    ? 0
    : Math.max(0, calls.findIndex(({ change }) => change !== "same" && change !== "reworded") - 2);
  const hidden = rows.length - calls.length;
  return [
    [runLine("A", a), runLine("B", b)],
    [{ text: summary, tone: "strong" }],
    section("Last said before they part", parting ? lastSaid(rows.slice(0, firstDivergence?.row)) : []),
    section("Steps of A and B", [
      ...(shared > 0 ? [indented(`… ${plural(shared, "step")} in common`, "quiet")] : []),
      ...capped(calls.slice(shared), 30, listing, (row) => rowLines(row, row === parting)),
      ...(hidden > 0 ? [indented("Messages and model calls are left out (--all shows them).", "quiet")] : []),
    ]),
    section(
      "Limits",
      caveats.map((caveat) => bullet(caveat, "doubt")),
    ),
  ];
}

function isTalk({ a, b }: DiffRow): boolean {
  return ["input", "output", "model"].includes((a ?? b)?.kind ?? "");
}

function runLine(side: string, run: Run): Line {
  return { lead: `${side}: `, text: `"${oneLine(run.name, 60)}" (${statusWords(run)})` };
}

/** Two trials may part because they were asked for different things. */
function lastSaid(rows: DiffRow[]): Line[] {
  return (["a", "b"] as const).flatMap((side) => {
    const said = rows.findLast((row) => row[side]?.role === "person")?.[side];
    return said ? { lead: `  ${side.toUpperCase()}, step ${said.step}: `, text: said.preview } : [];
  });
}

function rowLines(row: DiffRow, isParting: boolean): Line[] {
  const { a, b, change, arguments: differing } = row;
  const step = (a ?? b) as DiffStep;
  const lead = `${isParting ? ">" : " "} ${[a, b].map((side) => `${side?.step ?? "-"}`.padStart(4)).join(" ")}  `;
  const label = diffLabel(step);
  const failed = [a?.status === "error" && "A", b?.status === "error" && "B"].filter(Boolean).join(" and ");
  const mark = wordsFor(MARKS, change).replace("here", a ? "in A" : "in B");
  const details =
    differing?.map(
      ({ path, a, b }) =>
        `${path}: ${[a, b].map((value) => oneLine(JSON.stringify(value) ?? "absent", 60)).join(" | ")}`,
    ) ??
    (change === "result"
      ? [a, b].map((side, at) => `${"AB"[at]}: ${oneLine(readable(side?.error ?? side?.resultPreview ?? ""), 160)}`)
      : undefined) ??
    (change === "reworded"
      ? [a, b].map((side, at) => `${"AB"[at]}: ${oneLine(readable(side?.preview ?? ""), 80)}`)
      : [oneLine(readable(step.preview), 80)]);
  const isChoice = change === "arguments" || change === "unmatched";
  return [
    {
      lead,
      text: `${label}${step.effect ? " (effect)" : ""}: ${mark}${failed && `; failed in ${failed}`}`,
      tone: isChoice ? "bad" : undefined,
    },
    ...details.filter(Boolean).map((text): Line => ({ lead: " ".repeat(lead.length + 2), text, tone: "quiet" })),
  ];
}
