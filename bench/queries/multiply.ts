// Ingesting ten million spans would take most of an hour, so the rows of a seed are copied in SQL. Each copy has other
// digits in all its ids and values, and each of its runs another time. Its words, and the shape of its runs, are the seed's.
// `runs`, `steps` and `trace_keys` are copied. `records` and `seals` are not, so only the seed's runs can be opened.
import { setTimeout as sleep } from "node:timers/promises";
import type { Engine } from "@headwater/store";
import { randomLcg, range, shuffler } from "d3";
import { selectOne } from "../support/store.ts";

export const DAYS = 30;
const NANOS = BigInt(DAYS) * 86_400_000_000_000n;
const DIGITS = "0123456789";
/** An insert makes one part. These are merged as a server's would be, and never forced into one. */
const INSERTS = 10;

export interface Copy {
  /** What the seed's digits become. */
  digits: string;
  /** Its runs are moved back by between this and the next copy's. */
  age: bigint;
}

export function copiesOf(count: number): Copy[] {
  const shuffle = shuffler(randomLcg(1));
  const orders = new Set([DIGITS]);
  while (orders.size <= count) orders.add(shuffle([...DIGITS]).join(""));
  return [...orders].slice(1).map((digits, at) => ({ digits, age: (NANOS * BigInt(at)) / BigInt(count) }));
}

/** For each table, the columns that a copy changes. */
function changes({ digits, age }: Copy, slot: bigint): Record<string, Record<string, string>> {
  const renamed = (text: string): string => `translate(${text}, '${DIGITS}', '${digits}')`;
  const allRenamed = (texts: string): string => `arrayMap(item -> ${renamed("item")}, ${texts})`;
  const moved = (time: string): string => `toUInt64(${time} - ${age} - cityHash64(run_id, '${digits}') % ${slot})`;
  const hourOf = (time: string): string => `toUInt32(intDiv(${moved(time)}, 3600000000000))`;
  const key = { run_id: renamed("run_id"), edition: `reinterpretAsUUID(sipHash128(edition, '${digits}'))` };
  const replacing = (text: string, column: string, by: string): string =>
    `replaceAll(${text}, toString(${column}), toString(${by}))`;
  const retimed = replacing(replacing("summary", "listed_at", moved("listed_at")), "ended_at", moved("ended_at"));
  return {
    trace_keys: { key: renamed("key"), trace_id: renamed("trace_id") },
    runs: {
      ...key,
      trace_ids: allRenamed("trace_ids"),
      listed_at: moved("listed_at"),
      ended_at: moved("ended_at"),
      step_hours: `arrayDistinct([${hourOf("listed_at")}, ${hourOf("ended_at")}])`,
      spending: `arrayMap(line -> (line.1, line.2, ${moved("line.3")}, line.4, line.5, line.6, line.7, line.8, line.9), spending)`,
      attributes: `arrayMap(pair -> if(match(pair, 'id='), ${renamed("pair")}, pair), attributes)`,
      text: renamed("text"),
      summary: replacing(retimed, "run_id", key.run_id),
    },
    steps: {
      ...key,
      hour: hourOf("at"),
      event: renamed("event"),
      at: moved("at"),
      ended_at: moved("ended_at"),
      // A file is shared by all runs.
      resources: `arrayMap(item -> if(startsWith(item, 'file:'), item, ${renamed("item")}), resources)`,
      used: allRenamed("used"),
      text: renamed("text"),
    },
  };
}

export async function multiply(engine: Engine, copies: Copy[]): Promise<void> {
  const slot = NANOS / BigInt(copies.length);
  for (const table of ["trace_keys", "runs", "steps"]) {
    const live = table === "steps" ? "WHERE edition IN (SELECT edition FROM runs FINAL)" : "FINAL";
    await engine.command(`CREATE TABLE seed ENGINE = Memory AS SELECT * FROM ${table} ${live}`);
    const each = Math.ceil(copies.length / INSERTS);
    for (const from of range(0, copies.length, each)) {
      const selects = copies.slice(from, from + each).map((copy) => {
        const changed = Object.entries(changes(copy, slot)[table]).map(([column, value]) => `${value} AS ${column}`);
        return `SELECT * REPLACE (${changed}) FROM seed`;
      });
      await engine.command(`INSERT INTO ${table} SETTINGS prefer_column_name_to_alias = 1,
        min_insert_block_size_rows = 2000000, min_insert_block_size_bytes = 0 ${selects.join(" UNION ALL ")}`);
    }
    await engine.command("DROP TABLE seed");
  }
  do await sleep(3000);
  while ((await selectOne(engine, "SELECT count() FROM system.merges")) !== "0");
}
