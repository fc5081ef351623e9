import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { ATTR } from "@headwater/model";
import { afterAll, beforeAll, expect, test } from "vitest";
import { select } from "../engine/engine.ts";
import { backUp, parseRecords, restore, verifyBackup } from "../index.ts";
import { LATEST_SCHEMA, tablesAt } from "../schema/migrations.ts";
import { storedTable } from "../schema/table.ts";
import { span } from "../testing/samples.ts";
import { temporaryEngine } from "../testing/temporary-store.ts";

const db = temporaryEngine();
const root = mkdtempSync(join(tmpdir(), "headwater-backup-"));
const folder = join(root, "whole");
const nothing = () => {};
const records = {
  one: span({ name: "nul\0 \n \\N half\ud83d 日本語", attributes: { [ATTR.output]: "x\n".repeat(2 ** 22) } }),
  two: span(),
};
const written = [];
let checks: unknown;
const secretChecks = () => select(db.engine, "SELECT * FROM secret_checks");

// The store is live: a record arrives before each table is read.
beforeAll(async () => {
  for (const [project, record] of Object.entries(records)) await (await db.open({ project })).put([record]);
  checks = await secretChecks();
  const live = await db.open({ project: "live" });
  async function* stream(sql, settings) {
    const record = span();
    await live.put([record]);
    written.push(record.traceId);
    yield* db.engine.stream(sql, settings);
  }
  mkdirSync(folder);
  await backUp({ ...db.engine, stream }, folder, nothing);
});
afterAll(() => rmSync(root, { recursive: true }));

const edit = (file, change) => writeFileSync(file, change(readFileSync(file)));
const RECORDS = "records.jsonl.gz";
const MANIFEST = "manifest.json";

test.each([
  ["no manifest", MANIFEST, rmSync, "unfinished"],
  ["half a manifest", MANIFEST, (file) => truncateSync(file, 100), "not JSON"],
  [
    "a changed count",
    MANIFEST,
    (file) => edit(file, (text) => `${text}`.replace('"rows": 0', '"rows": 1')),
    "checksum",
  ],
  ["a later format", MANIFEST, (file) => writeFileSync(file, '{"format":2}'), "newer Headwater"],
  ["a missing table", RECORDS, rmSync, "ENOENT"],
  ["half a table", RECORDS, (file) => truncateSync(file, 200), "cannot be read"],
  [
    "a changed row",
    RECORDS,
    (file) => edit(file, (bytes) => gzipSync(gunzipSync(bytes).fill("y", 9000, 9001))),
    "checksum",
  ],
])("a backup with %s is refused", async (name, file, damage, message) => {
  const copy = join(root, name);
  cpSync(folder, copy, { recursive: true });
  damage(join(copy, file));
  await expect(verifyBackup(copy)).rejects.toThrow(message);
});

test("a restore mixes with nothing, can be run again, and leaves no record that cannot be found", async () => {
  const manifest = await verifyBackup(folder);
  await expect(restore(db.engine, folder, manifest, nothing)).rejects.toThrow("does not mix");
  for (const { name } of tablesAt(LATEST_SCHEMA)) {
    await db.engine.command(`TRUNCATE TABLE ${storedTable(name, db.engine.cluster)} SYNC`);
  }

  async function insert(table, rows) {
    await db.engine.insert(table, rows);
    if (table === "secret_checks") throw new Error("interrupted");
  }
  await expect(restore({ ...db.engine, insert }, folder, manifest, nothing)).rejects.toThrow("interrupted");
  await expect(db.open()).rejects.toThrow("has not finished");
  await expect(restore(db.engine, folder, { ...manifest, id: "another" }, nothing)).rejects.toThrow("does not mix");
  expect(await restore(db.engine, folder, manifest, nothing)).toBe(true);

  expect(await secretChecks()).toEqual(checks);
  for (const [project, record] of Object.entries(records)) {
    expect([...parseRecords(await (await db.open({ project })).readRecords([record.traceId]))]).toEqual([record]);
  }
  const live = await db.open({ project: "live" });
  const held = [...parseRecords(await live.readRecords(written))];
  expect(held.length).toBeGreaterThan(0);
  expect(await live.findRuns(written)).toHaveLength(held.length);

  const later = span();
  await live.put([later]);
  expect(await restore(db.engine, folder, manifest, nothing)).toBe(false);
  expect(await live.findRuns([later.traceId])).toHaveLength(1);
});
