// Draws the statements that labels.json labels, and splits them by task.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "@headwater/model";
import { Random } from "../support/random.ts";
import { holdersOf, placeOf, runsIn, type Statement, statementsOf } from "./statements.ts";

interface Drawn extends Statement {
  /** `FILE RUN PLACE AT` */
  position: string;
  half: "tuning" | "held out";
}

/** How many of each kind are drawn for each half. The airline's file holds four trials of each of 24 tasks. */
const SETS = [
  {
    folders: ["traces/chat"],
    draws: { "argument amount": 24, "argument date": 14, "argument name": 14, "reply amount": 30, "reply date": 12 },
  },
  {
    folders: ["attribution/agentrx-retail/runs"],
    draws: { "argument name": 2, "reply amount": 20, "reply name": 6 },
  },
  {
    folders: ["attribution/who-when-short/runs", "attribution/who-when-long/runs"],
    draws: { "reply amount": 12, "reply date": 4, "reply name": 6 },
  },
  { folders: ["traces/langfuse", "traces/claude-code"], draws: { "reply amount": 8, "reply name": 3 } },
];

/** Only values that at least `holders` earlier steps held are drawn. */
export function sample(data: string, seed: number, holders: number): Drawn[] {
  const random = new Random(seed);
  const shuffled = <T>(items: T[]): T[] =>
    items
      .map((item) => ({ item, key: random.int(0, 2 ** 40) }))
      .sort((a, b) => a.key - b.key)
      .map(({ item }) => item);
  return SETS.flatMap(({ folders, draws }) => {
    const files = folders.flatMap((folder) => readdirSync(join(data, folder)).map((name) => `${folder}/${name}`));
    const runs = files.flatMap((file) => runsIn(data, file).map((run, index) => ({ file, run, index })));
    const tasks = [...groupBy(runs, ({ file, index }) => `${file} ${index % 24}`).values()];
    // The split does not change with the seed, so a later draw keeps the same tasks apart.
    const all = tasks.flatMap((trials, task) =>
      trials.flatMap(({ file, run, index }) =>
        run.steps
          .flatMap(statementsOf)
          .filter((said) => holders === 0 || holdersOf(run, said).length >= holders)
          .map(
            (said): Drawn => ({
              ...said,
              position: `${file} ${index} ${placeOf(said.event)} ${said.at}`,
              half: task % 2 ? "held out" : "tuning",
            }),
          ),
      ),
    );
    const strata = groupBy(
      shuffled(all),
      ({ half, at, kind }) => `${half}/${at[0] === "@" ? "reply" : "argument"} ${kind}`,
    );
    return [...strata].flatMap(([name, drawn]) => {
      // A run gives each value once, and at most three of a kind, so that no long run fills the sample.
      const byRun = groupBy(drawn, ({ position }) => position.split(" ", 2).join(" "));
      const kept = new Set(
        [...byRun.values()].flatMap((own) =>
          [...groupBy(own, ({ text }) => text).values()].slice(0, 3).map(([first]) => first),
        ),
      );
      return drawn.filter((one) => kept.has(one)).slice(0, draws[name.split("/")[1] as keyof typeof draws] ?? 0);
    });
  });
}
