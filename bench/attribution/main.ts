// Scores the ranker on labelled failures: `npm run bench -- attribution FOLDER`.
// FOLDER holds SET/labels.json and SET/runs/*.json. The ranker was designed on 87 runs of Who&When and 18 of AgentRx,
// so its score on those overstates what it does on new runs.
import { groupBy } from "@headwater/model";
import { SIGNALS } from "../../analyzer/src/answer/attribution/signals/index.ts";
import { maxBy } from "../../analyzer/src/common/collections.ts";
import { type Case, readCases } from "./cases.ts";
import { fitWeights, placeOfLabel } from "./weights.ts";

const FOLDS = 5;

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Name a folder that holds SET/labels.json and SET/runs/*.json.");
  process.exit(2);
}
const cases = readCases(folder);
const sets = new Map([...groupBy(cases, ({ set }) => set), ["all", cases]]);
const shipped = SIGNALS.map(({ weight }) => weight);

/** Exact / top three, in percent, for each set. */
function scores(placeOf: (failure: Case) => number): Record<string, string> {
  const within = (group: Case[], places: number): string =>
    ((100 * group.filter((failure) => placeOf(failure) < places).length) / group.length).toFixed(1);
  return Object.fromEntries(
    Array.from(sets, ([set, group]) => [`${set} (${group.length})`, `${within(group, 1)} / ${within(group, 3)}`]),
  );
}

function placeAmongFixed({ set, label }: Case): number {
  const byLabel = groupBy(sets.get(set) ?? [], (failure) => failure.label);
  for (let place = 0; ; place++) {
    const best = maxBy(byLabel.keys(), (message) => byLabel.get(message)?.length ?? 0);
    if (best === label || best === undefined) return place;
    byLabel.delete(best);
  }
}

const foldOf = (failure: Case): number => cases.indexOf(failure) % FOLDS;
const byFold = Array.from({ length: FOLDS }, (_, fold) =>
  fitWeights(
    cases.filter((failure) => foldOf(failure) !== fold),
    shipped.length,
  ),
);
const bySet = new Map(
  Array.from(sets.keys(), (set) => [
    set,
    fitWeights(
      cases.filter((failure) => failure.set !== set),
      shipped.length,
    ),
  ]),
);

console.log("Exact / top three, in percent");
console.table({
  "the suspects that blame lists": scores(({ shown, label }) =>
    shown.includes(label) ? shown.indexOf(label) : Infinity,
  ),
  "shipped weights": scores((failure) => placeOfLabel(failure, shipped)),
  [`${FOLDS}-fold cross-validation`]: scores((failure) => placeOfLabel(failure, byFold[foldOf(failure)])),
  "fitted on the other sets": scores((failure) => placeOfLabel(failure, bySet.get(failure.set) ?? shipped)),
  "best fixed positions": scores(placeAmongFixed),
  ...Object.fromEntries(
    SIGNALS.map(({ name }, dropped) => [
      `without ${name}`,
      scores((failure) => placeOfLabel(failure, shipped.with(dropped, 0))),
    ]),
  ),
});
console.log("Weights fitted without each set");
console.table(
  Object.fromEntries(
    SIGNALS.map(({ name }, at) => [
      name,
      Object.fromEntries(
        Array.from(bySet, ([set, weights]) => [set === "all" ? "none left out" : set, +weights[at].toFixed(1)]),
      ),
    ]),
  ),
);
for (const [clear, group] of groupBy(cases, (failure) => failure.clear)) {
  const right = group.filter(({ shown, label }) => shown[0] === label).length;
  console.log(`${clear ? "likely-cause" : "no-clear-cause"}: first suspect right in ${right} of ${group.length}`);
}
