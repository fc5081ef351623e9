import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { sum } from "d3";
import { inNewFolder } from "../support/folder.ts";
import { heading, line, under, whole } from "../support/report.ts";
import { selectOne, withEngine } from "../support/store.ts";
import type { Traffic } from "../support/traffic.ts";
import { whileRunning } from "./contender.ts";
import { headwater } from "./headwater.ts";

/** The blocks in use, since a small file takes a whole one. Links are not followed. */
export function bytesIn(path: string): number {
  const stats = lstatSync(path);
  return 512 * stats.blocks + (stats.isDirectory() ? sum(readdirSync(path), (name) => bytesIn(join(path, name))) : 0);
}

/** Sends a new Headwater exactly the waves that Phoenix's folder holds. */
export async function compareDisk(waves: Traffic[], phoenixFolder: string): Promise<void> {
  const spans = sum(waves, (wave) => wave.spans);
  const aSpan = (bytes: number): string => `${whole(bytes / spans)} bytes a span`;
  heading(`Disk for the same ${whole(spans)} spans: the whole data folder, after a clean stop`);
  await inNewFolder(async (folder) => {
    await whileRunning(headwater, folder, async (server) => {
      await server.store(waves);
      await server.settle();
    });
    const [ours, theirs] = [folder, phoenixFolder].map(bytesIn);
    const sql = `SELECT arrayStringConcat(groupArray(concat(table, ' ', bytes)), ', ') FROM (
      SELECT table, round(sum(bytes_on_disk) / ${spans}) AS bytes FROM system.parts
      WHERE active AND database = 'headwater' GROUP BY table HAVING bytes > 0 ORDER BY bytes DESC)`;
    const tables = await withEngine(folder, (engine) => selectOne(engine, sql));
    line(`Headwater, analysed and sealed: ${aSpan(ours)}, of which the tables are ${tables}`);
    line(`Phoenix: ${aSpan(theirs)}`);
    under("Against Phoenix", ours / theirs, 0.2, "times");
  });
}
