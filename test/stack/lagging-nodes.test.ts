import { LogCheck } from "@headwater/audit";
import { openDatabase, openRemoteEngine } from "@headwater/store";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { SealLog } from "../../server/src/audit/seal-log.ts";
import { span } from "../../store/src/testing/samples.ts";
import { newDatabase } from "../../store/src/testing/temporary-store.ts";
import { startLaggingNodes } from "./cluster/lagging.mjs";

let cloud: Awaited<ReturnType<typeof startLaggingNodes>>;
let database: Awaited<ReturnType<typeof openDatabase>>;
const { database: name, ...options } = newDatabase();

beforeAll(async () => {
  cloud = await startLaggingNodes(300);
  database = await openDatabase(await openRemoteEngine({ ...options, database: name, url: cloud.url }), {
    secret: "for tests",
  });
});
afterAll(() => database.close().finally(cloud.stop));

test("what was written is read at once, whichever node answers", async () => {
  const store = database.project("reading");
  for (let count = 1; count <= 3; count++) {
    const record = store.prepare(span());
    await store.write([record]);
    const { trace_id } = record;
    const found = await Promise.all([1, 2, 3].map(() => store.findTraces([trace_id])));
    expect(found).toMatchObject(Array(3).fill([{ id: trace_id, records: 1 }]));
    await database.endedSessions.add(`${count}`, Date.now() + 3_600_000);
    for (const ended of await Promise.all([1, 2, 3].map(database.endedSessions.all))) expect(ended).toHaveLength(count);
  }
});

test("a deletion is said to be done only when both nodes have made it", async () => {
  const store = database.project("deleting");
  const record = store.prepare(span());
  await store.write([record]);
  await store.eraser.expire([record.trace_id], store.writtenThrough() + 1n);
  await store.eraser.offDisk();
  const left = `SELECT (SELECT count() FROM records WHERE project = 'deleting')
    + (SELECT count() FROM trace_keys WHERE project = 'deleting')`;
  const counts = cloud.nodes.map(({ url }) => fetch(`${url}/?database=${name}`, { method: "POST", body: left }));
  expect(await Promise.all(counts.map(async (reply) => (await reply).text()))).toEqual(["0\n", "0\n"]);
});

test("rival writers do not fork the seal log, even if their reads are stale", async () => {
  cloud.options.honoursConsistency = false;
  onTestFinished(() => {
    cloud.options.honoursConsistency = true;
  });
  const store = database.project("sealing");
  const writers = ["a", "b"].map(async (by) => {
    const log = new SealLog(store, []);
    for (const number of [1, 2, 3]) {
      const draft = { type: "headwater.access/1", action: "test", by, details: { number } };
      const append = () => log.append(() => [{ draft }]).then(() => "added", String);
      await expect.poll(append).toBe("added");
    }
  });
  await Promise.all(writers);
  await cloud.caughtUp();
  const { rows } = await store.seals.page(0);
  expect(rows.map(({ sequence }) => sequence)).toEqual([...rows.keys()]);
  const check = new LogCheck([]);
  for (const row of rows) check.add(row);
  expect(check.finish()).toEqual([]);
  const added = rows.slice(1).map(({ statement }) => JSON.parse(statement));
  expect(new Set(added.map(({ by, details }) => by + details.number)).size).toBe(6);
});
