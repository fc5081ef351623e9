// The limit: the rows that Headwater wrote, inserted straight into a new store. Only the inserts are timed.
import { randomBytes } from "node:crypto";
import { type Engine, openDatabase } from "@headwater/store";
import { inNewFolder } from "./contender.ts";
import { checkHolds, withEngine } from "./store.ts";
import { secondsOf } from "./timing.ts";

export const BATCH_ROWS = 10_000;
/** What a write goes to before it is acknowledged, each with the column that gives the order of arrival. */
const TABLES = { trace_keys: "written_at", records: "received_at" };

async function batchesIn(engine: Engine): Promise<[table: string, rows: Buffer][]> {
  const batches: [string, Buffer][] = [];
  for (const [table, arrival] of Object.entries(TABLES)) {
    let lines: Buffer[] = [];
    for await (const chunk of engine.stream(`SELECT * FROM ${table} ORDER BY ${arrival}`, {})) {
      const rows = Buffer.from(chunk);
      for (let from = 0; from < rows.length; ) {
        const to = rows.indexOf("\n", from) + 1 || rows.length;
        if (lines.push(rows.subarray(from, to)) === BATCH_ROWS) {
          batches.push([table, Buffer.concat(lines)]);
          lines = [];
        }
        from = to;
      }
    }
    if (lines.length > 0) batches.push([table, Buffer.concat(lines)]);
  }
  return batches;
}

export async function secondsAtTheLimit(headwaterFolder: string, spans: number): Promise<number> {
  const batches = await withEngine(headwaterFolder, batchesIn);
  return inNewFolder((folder) =>
    withEngine(folder, async (engine) => {
      await openDatabase(engine, { secret: randomBytes(32).toString("hex") });
      const seconds = await secondsOf(async () => {
        for (const [table, rows] of batches) await engine.insert(table, rows);
      });
      await checkHolds(engine, spans);
      return seconds;
    }),
  );
}
