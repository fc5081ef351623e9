// Scores the ranker on injected faults: `npm run bench -- faults [FIRST_SEED]`.
// Each fault stands at a random place among retried errors and harmless lookups. The generator was written with the
// signals in mind, so this shows that they work amid noise, and says little about real failures.
import { FAULTS } from "./faulty-run.ts";
import { type Scored, scoreFault } from "./score.ts";

const RUNS = 200;
const firstSeed = Number(process.argv[2] ?? 100_000);

const places = FAULTS.map((fault, kind) =>
  Array.from({ length: RUNS }, (_, run) => scoreFault(firstSeed + kind * RUNS + run, fault)),
);
const row = (found: Scored[]): Record<string, number> => {
  const within = (most: number): number =>
    +((100 * found.filter(({ place }) => place >= 0 && place < most).length) / found.length).toFixed(1);
  const clear = found.filter(({ isClear }) => isClear);
  const right = clear.filter(({ place }) => place === 0).length;
  return { runs: found.length, "exact %": within(1), "top three %": within(3), "likely-cause": clear.length, right };
};
console.table({
  ...Object.fromEntries(FAULTS.map((fault, kind) => [fault, row(places[kind])])),
  all: row(places.flat()),
});
