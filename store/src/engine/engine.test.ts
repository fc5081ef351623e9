import { inspect } from "node:util";
import { ATTR, LimitError } from "@headwater/model";
import { expect, test } from "vitest";
import { parseRecords } from "../index.ts";
import { span, stamp, summarise } from "../testing/samples.ts";
import { temporaryEngine } from "../testing/temporary-store.ts";
import { jsonRows, select } from "./engine.ts";
import { capped, until } from "./query-caps.ts";

const db = temporaryEngine();
const ODD = "\\' \" \0 \t\n\n;\r\n\x1f \\N {project:String} $& ') -- 日本語 😀";

test.each([1, 10_000])("odd text, %i times over, is bound as it is", async (times) => {
  const params = { text: ODD.repeat(times), list: Array(times).fill(ODD) };
  expect(await select(db.engine, "SELECT {text:String} AS text, {list:Array(String)} AS list", params)).toEqual([
    params,
  ]);
});

test("runs with very long ids are found, alone and among many", async () => {
  const ids = [ODD.repeat(8000), ...Array.from({ length: 1200 }, (_, at) => `${at}`.padEnd(300, "é"))];
  const store = await db.open();
  await store.put(ids.map((id) => span({ attributes: { [ATTR.runId]: id } })));
  expect(await store.findRuns(ids)).toHaveLength(ids.length);
  expect((await store.resolveRun(ids[0])).id).toBe(ids[0]);
});

test("a run's id is never taken for SQL, and costs no other sender its write", async () => {
  const ids = ["plain", "a\n\nCREATE TABLE smuggled (x UInt8) ENGINE = Memory;\n--", 'no line break: ";\r\x1f\0'];
  const store = await db.open();
  // The first is written at once, and the rest share the next turn.
  await Promise.all(["first", ...ids].map((id) => store.put([span({ attributes: { [ATTR.runId]: id } })])));
  expect((await store.findRuns(ids)).map(({ id }) => id)).toEqual(ids);
  const smuggling = Buffer.from('{"id":0}\n\nCREATE TABLE smuggled (x UInt8) ENGINE = Memory');
  await expect(db.engine.insert("write_checks", smuggling)).rejects.toThrow();
  expect(await select(db.engine, "SELECT name FROM system.tables WHERE name = 'smuggled'")).toEqual([]);
});

test("errors quote neither rows nor bound values", async () => {
  await db.open();
  const errors = await Promise.all([
    db.engine.insert("records", jsonRows([{ content: "private", start: "private" }])).catch((error) => error),
    select(db.engine, "SELECT toUInt8({text:String})", { text: "private (PRIVATE)" }).catch((error) => error),
  ]);
  for (const error of errors) {
    expect(error.message).toMatch(/refused a statement \(code \d+\)/);
    expect(inspect(error)).not.toMatch(/private/i);
  }
});

test("a slow question across runs holds up no other query, and ends in ClickHouse when it is abandoned", async () => {
  const asker = new AbortController();
  const patient = until(capped(db.engine, { seconds: 600, memoryBytes: 2 ** 30 }), asker.signal);
  const endless = "SELECT sum(sleepEachRow(0.01)) FROM (SELECT * FROM system.numbers SETTINGS max_block_size = 1)";
  const asked = Promise.allSettled([select(patient, endless), select(patient, endless)]);
  const sql = "SELECT 1 FROM system.processes WHERE startsWith(query, {endless:String})";
  const running = async () => (await select(db.engine, sql, { endless })).length;
  await expect.poll(running, { timeout: 30_000 }).toBeGreaterThan(0);
  asker.abort("gone");
  expect((await asked).map(({ reason }) => reason)).toEqual(["gone", "gone"]);
  await expect.poll(running, { timeout: 30_000 }).toBe(0);
});

test("a query over the time cap names the flag, and the cap does not outlive it", async () => {
  const slow = "SELECT sum(sleepEachRow(0.01)) FROM (SELECT * FROM numbers(20) SETTINGS max_block_size = 1)";
  const engine = capped(db.engine, { seconds: 0.05, memoryBytes: 2 ** 30 });
  await expect(select(engine, slow)).rejects.toThrow("--max-query-seconds");
  expect(await select(db.engine, slow)).toHaveLength(1);
});

test("the memory cap stops questions across runs, but no write and no read of one run", async () => {
  const store = await db.open({ caps: { seconds: 30, memoryBytes: 1 } });
  const large = "x".repeat(2 ** 23);
  const record = span({ attributes: { [ATTR.output]: large } });
  await store.put([record]);
  await summarise(store, record.traceId, { headline: large });
  const refusal = await store.listRuns({}).catch((error) => error);
  expect(refusal).toBeInstanceOf(LimitError);
  expect(refusal.message).toContain("--max-query-memory-bytes");
  expect([...parseRecords(await store.readRecords([record.traceId]))]).toHaveLength(1);
  expect((await store.findBacklog(stamp(1))).traceIds).toEqual([]);
});
