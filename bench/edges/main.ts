// npm run bench -- edges [--seed FIRST] [--runs COUNT] [--mistakes] | --scaling | FILE
// Scores inferred edges on generated runs. Each generated value remembers the step that brought it in, so the truth
// needs no matching of text. The rules were tuned on seeds 1 to 300. Other seeds share those tasks and their wording.
// The agent never paraphrases or translates, and there are no group chats. With FILE, it measures the size of real
// runs' slices, and not whether they hold the right steps.
import { parseArgs } from "node:util";
import { printScaling } from "./scaling.ts";
import { precision, recall, score } from "./score.ts";
import { printSliceSizes } from "./slice-sizes.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "100000" },
    runs: { type: "string", default: "1000" },
    scaling: { type: "boolean" },
    mistakes: { type: "boolean" },
  },
});

if (values.scaling) printScaling();
else if (positionals.length > 0) positionals.forEach(printSliceSizes);
else {
  const tallies = score(Number(values.seed), Number(values.runs), values.mistakes ? console.log : undefined);
  console.log("| Edges | True | Precision | Recall |\n|---|---|---|---|");
  for (const [row, tally] of [...tallies].sort(([a], [b]) => a.localeCompare(b))) {
    // A false edge has no true type of value to be charged to.
    const shown = row.startsWith("value: ") ? "" : precision(tally).toFixed(3);
    console.log(`| ${row} | ${tally.right + tally.missed} | ${shown} | ${recall(tally).toFixed(3)} |`);
  }
}
