// How often an experiment names the true causes of a scripted model's action, and at what cost:
// `npm run bench -- experiments [--tuning] [--samples N]`. With `--real`, it runs real-model.ts instead.
import { parseArgs } from "node:util";
import { percent } from "@headwater/model";
import { withRealModel } from "./real-model.ts";
import { CAUSES, type Noise, score, trials } from "./scripted.ts";

const { values } = parseArgs({
  options: { tuning: { type: "boolean" }, real: { type: "boolean" }, samples: { type: "string", default: "20" } },
});
const NOISES: Noise[] = [
  [1, 0],
  [0.9, 0.05],
  [0.8, 0.1],
  [0.7, 0.2],
];
/** The method was designed on the tuning seeds alone. */
const seeds = Array.from({ length: values.tuning ? 20 : 50 }, (_, at) => at + (values.tuning ? 0 : 5000));

function row(sum: ReturnType<typeof score>): Record<string, string | number> {
  const share = (part: number, whole: number): string => (whole > 0 ? `${part}/${whole} ${percent(part / whole)}` : "");
  return {
    "true sources needed": share(sum.found, sum.causes),
    "called not-needed": share(sum.dismissed, sum.causes),
    "right passage": share(sum.passages, sum.found),
    "others needed": share(sum.blamed, sum.others),
    "calls a run": Math.round(sum.calls / sum.runs),
  };
}

if (values.real) process.exitCode = (await withRealModel()) ? 0 : 1;
else
  for (const noise of NOISES) {
    const all = await trials(seeds, CAUSES, noise, Number(values.samples));
    const rows = CAUSES.map((wanted) => [wanted, row(score(all.filter(({ cause }) => cause === wanted)))]);
    // The trivial rule blames the source that the graph ranks first, and calls no model.
    const first = all.filter(({ result, truth }) => truth.has(result.sources[0].event)).length;
    console.log(
      `The model acts in ${percent(noise[0])} of tries with its causes, and in ${percent(noise[1])} without.`,
    );
    console.table({ ...Object.fromEntries(rows), all: row(score(all)) });
    console.log(`The graph's first source is a true one in ${first} of ${all.length} runs.\n`);
  }
