// Scores the ranker on injected faults: `npm run bench -- faults [FIRST_SEED]`.
import { FAULTS } from "./faulty-run.ts";
import { placeOfFault } from "./score.ts";

const RUNS = 200;
const firstSeed = Number(process.argv[2] ?? 100_000);

const places = FAULTS.map((fault, kind) =>
  Array.from({ length: RUNS }, (_, run) => placeOfFault(firstSeed + kind * RUNS + run, fault)),
);
const row = (found: number[]): Record<string, number> => {
  const within = (most: number): number =>
    +((100 * found.filter((place) => place >= 0 && place < most).length) / found.length).toFixed(1);
  return { runs: found.length, "exact %": within(1), "top three %": within(3) };
};
console.table({
  ...Object.fromEntries(FAULTS.map((fault, kind) => [fault, row(places[kind])])),
  all: row(places.flat()),
});
