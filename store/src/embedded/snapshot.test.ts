import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, statSync, truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { backUp } from "../backup/back-up.ts";
import { openDatabase } from "../database.ts";
import { jsonRows, select } from "../engine/engine.ts";
import { StoreUnavailableError } from "../engine/engine-errors.ts";
import { createTable } from "../schema/table.ts";
import { openEmbeddedEngine } from "./embedded-engine.ts";

const embedded = test.skipIf(inject("clickhouse"));
const TABLE = { name: "notes", columns: "id UInt32, text String", engine: "MergeTree", key: "id" };

function newFolder() {
  const folder = mkdtempSync(join(tmpdir(), "headwater-store-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function using(dataDir, use, options?) {
  const engine = await openEmbeddedEngine(dataDir, options);
  return use(engine).finally(() => engine.close());
}

async function withTwoParts(engine) {
  await engine.command(createTable(TABLE, undefined)[0]);
  await engine.command("SYSTEM STOP MERGES");
  for (const id of [1, 2]) await engine.insert("notes", jsonRows([{ id, text: `note ${id}` }]));
}

const idsIn = async (engine) => (await select(engine, "SELECT id, text FROM notes ORDER BY id")).map(({ id }) => id);
const inTable = (dataDir, ...path) => join(dataDir, "clickhouse", "data", "headwater", "notes", ...path);
const copy = (from, to) => cpSync(from, to, { recursive: true, verbatimSymlinks: true });
const snapshotIn = (dataDir) => join(dataDir, "clickhouse", "snapshot");

/** What a crash leaves when the engine has merged two parts and deleted them, and the merge is not yet checked. */
async function crashedAfterMerge() {
  const [dataDir, aside] = [newFolder(), newFolder()];
  await using(dataDir, async (engine) => {
    await withTwoParts(engine);
    copy(snapshotIn(dataDir), aside);
    await engine.command("SYSTEM START MERGES");
    await engine.command("OPTIMIZE TABLE notes FINAL");
  });
  for (const part of ["all_1_1_0", "all_2_2_0"]) rmSync(inTable(dataDir, part), { recursive: true, force: true });
  copy(aside, snapshotIn(dataDir));
  return { dataDir, merged: readdirSync(inTable(dataDir)).findLast((name) => name.startsWith("all_1_2_")) };
}

embedded(
  "after a crash, a merged part with any one file cut short gives way to its sources",
  async () => {
    const { dataDir: crashed, merged } = await crashedAfterMerge();
    const files = readdirSync(inTable(crashed, merged));
    expect(files).toEqual(expect.arrayContaining(["data.bin", "checksums.txt", "metadata_version.txt"]));
    for (const file of files) {
      for (const share of [0, 0.5]) {
        const dataDir = newFolder();
        copy(crashed, dataDir);
        const path = inTable(dataDir, merged, file);
        truncateSync(path, Math.floor(statSync(path).size * share));
        const found = await using(dataDir, async (engine) => [await idsIn(engine), engine.damagedParts()]);
        expect(found, `${file} at ${share}`).toEqual([[1, 2], []]);
      }
    }
  },
  240_000,
);

embedded("a snapshot that a crash left takes nothing from what another program has written since", async () => {
  const [dataDir, aside] = [newFolder(), newFolder()];
  await using(dataDir, async (engine) => {
    await withTwoParts(engine);
    copy(snapshotIn(dataDir), aside);
    await engine.insert("notes", jsonRows([{ id: 3, text: "later" }]));
  });
  expect(existsSync(snapshotIn(dataDir))).toBe(false);
  copy(aside, snapshotIn(dataDir));
  expect(await using(dataDir, idsIn)).toEqual([1, 2, 3]);
});

embedded("a part that was damaged at rest is set aside and named, and the rest is read", async () => {
  const dataDir = newFolder();
  await using(dataDir, withTwoParts);
  truncateSync(inTable(dataDir, "all_1_1_0", "data.bin"), 3);
  for (const _start of [1, 2]) {
    const found = await using(dataDir, async (engine) => [await idsIn(engine), engine.damagedParts()]);
    expect(found).toEqual([[2], [expect.stringMatching(/detached\/broken-on-start_all_1_1_0$/)]]);
  }
});

embedded("a store with a damaged part is backed up only once the part has been taken away", async () => {
  const dataDir = newFolder();
  const engine = await openEmbeddedEngine(dataDir);
  await (await openDatabase(engine, { secret: "s".repeat(64) })).close();
  await using(dataDir, withTwoParts);
  truncateSync(inTable(dataDir, "all_1_1_0", "data.bin"), 3);
  const backUpAll = (engine) => backUp(engine, newFolder(), () => {});
  await expect(using(dataDir, backUpAll)).rejects.toThrow(/damaged part.*broken-on-start_all_1_1_0/);
  rmSync(inTable(dataDir, "detached", "broken-on-start_all_1_1_0"), { recursive: true });
  expect((await using(dataDir, backUpAll)).tables).not.toEqual([]);
});

const onLinux = embedded.runIf(process.platform === "linux");
const limit = (bytes) => execFileSync("prlimit", [`--pid=${process.pid}`, `--fsize=${bytes}:`]);

onLinux("a write that the system refuses is not acknowledged", async () => {
  onTestFinished(() => limit("unlimited"));
  const onDiskFault = vi.fn();
  const act = async (engine) => {
    await withTwoParts(engine);
    const insert = (id) => engine.insert("notes", jsonRows([{ id, text: "note" }]));
    limit(20);
    await expect(insert(3)).rejects.toThrow(StoreUnavailableError);
    expect(await idsIn(engine)).toEqual([1, 2]);
    await expect(insert(4)).rejects.toThrow(StoreUnavailableError);
    limit("unlimited");
    await vi.waitFor(() => insert(5), 30_000);
    expect([await idsIn(engine), engine.damagedParts()]).toEqual([[1, 2, 5], []]);
  };
  await using(newFolder(), act, { onDiskFault });
  expect(onDiskFault.mock.calls[0][0].message).toContain("EFBIG");
});

onLinux("a streamed read that a recovery cuts short does not pass for whole", async () => {
  onTestFinished(() => limit("unlimited"));
  await using(newFolder(), async (engine) => {
    await withTwoParts(engine);
    const insert = () => engine.insert("notes", jsonRows([{ id: 3, text: "note" }]));
    limit(20);
    await expect(insert()).rejects.toThrow(StoreUnavailableError);
    const rows = engine.stream("SELECT number FROM numbers(1000000)", { max_block_size: 256 });
    expect((await rows.next()).done).toBe(false);
    limit("unlimited");
    await vi.waitFor(insert, 30_000);
    await expect(rows.next()).rejects.toThrow(StoreUnavailableError);
  });
});
