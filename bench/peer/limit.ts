// The limit: the rows that Headwater wrote, inserted straight into a new store. Only the inserts are timed.
import { randomBytes } from "node:crypto";
import { type Engine, insertRecordRows, openDatabase, type RecordRows, recordRows } from "@headwater/store";
import { inNewFolder } from "../support/folder.ts";
import { checkHolds, selectOne, withEngine } from "../support/store.ts";
import { secondsOf } from "../support/timing.ts";

export const BATCH_ROWS = 10_000;

/** In the order of arrival, and in the form that the server inserts. */
async function batchesIn(engine: Engine): Promise<RecordRows[]> {
  const stamps = (await selectOne(engine, "SELECT received_at FROM records ORDER BY received_at")).split("\n");
  const batches: RecordRows[] = [];
  for (let from = 0; from < stamps.length; from += BATCH_ROWS) {
    const sql = `SELECT * FROM records
      WHERE received_at >= ${stamps[from]} AND received_at < ${stamps[from + BATCH_ROWS] ?? 2n ** 63n}`;
    const lines = new TextDecoder()
      .decode(await engine.query(sql, {}, "JSONEachRow"))
      .trim()
      .split("\n");
    const records = lines.map((line) => JSON.parse(line));
    batches.push(recordRows("default", records, stamps[from], new Set()));
  }
  return batches;
}

export async function secondsAtTheLimit(headwaterFolder: string, spans: number): Promise<number> {
  const batches = await withEngine(headwaterFolder, batchesIn);
  return inNewFolder((folder) =>
    withEngine(folder, async (engine) => {
      await openDatabase(engine, { secret: randomBytes(32).toString("hex") });
      const seconds = await secondsOf(async () => {
        for (const batch of batches) await insertRecordRows(engine, [batch]);
      });
      await checkHolds(engine, spans);
      return seconds;
    }),
  );
}
