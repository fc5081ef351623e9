// Scores the findings on pairs of wrong and healthy runs: `npm run bench -- findings [--errors]`.
// A run counts as flagged if it needs attention, for any reason. Only the fresh set says what to expect on new runs.
import { groupBy, needsAttention, type Report } from "@headwater/model";
import { isFlagged, type Pair, pairsOf } from "./twins.ts";

/** The trivial rule: any run that changed something. */
const hasEffect = ({ effects }: Report): boolean => effects.length > 0;

function score(pairs: Pair[], flags: (report: Report) => boolean): Record<string, number> {
  const flagged = (side: "wrong" | "healthy"): number => pairs.filter((pair) => flags(pair[side])).length;
  return { pairs: pairs.length, caught: flagged("wrong"), "false alarms": flagged("healthy") };
}

for (const set of ["tuning", "fresh"] as const) {
  const pairs = pairsOf(set);
  const byKind = [...groupBy(pairs, ({ kind }) => kind)].map(([kind, some]) => [kind, score(some, isFlagged)]);
  console.log(set);
  console.table({ ...Object.fromEntries(byKind), all: score(pairs, isFlagged), "any effect": score(pairs, hasEffect) });
  // To read the errors of the fresh set would be to tune on it.
  for (const { reason, wrong, healthy } of set === "tuning" && process.argv.includes("--errors") ? pairs : []) {
    if (!isFlagged(wrong)) console.log(`Missed: ${reason}`);
    for (const { message } of healthy.findings.filter(needsAttention)) console.log(`False alarm: ${message}`);
  }
}
