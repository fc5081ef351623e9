import { expect, test } from "vitest";
import { jsonRows, select } from "../engine/engine.ts";
import { OvertakenError } from "../index.ts";
import { span, summarise } from "../testing/samples.ts";
import { temporaryEngine } from "../testing/temporary-store.ts";

const db = temporaryEngine();
const saying = (text, runId = "run") => span({ attributes: { "headwater.input": text, "headwater.run.id": runId } });
const column = async ({ project }, table, name) =>
  (await select(db.engine, `SELECT ${name} AS value FROM ${table} WHERE project = {project:String}`, { project }))
    .map((row) => row.value)
    .sort();

test("an erasure that was cut short is finished, and the record keeps its hash", async () => {
  const project = "cut-short";
  const store = await db.open({ project });
  const record = saying("Kim's address", "chat with Kim");
  await store.put([record]);
  await summarise(store, "chat with Kim");
  const hashed = async () => (await store.hashes.of([record.traceId], "all").next()).value.records;
  const [before] = await hashed();

  const doomed = await store.eraser.plan([record.traceId], () => 2);
  const broken = {
    command: (sql) => (sql.startsWith("ALTER") ? Promise.reject(new Error("Gone.")) : db.engine.command(sql)),
  };
  await expect((await db.open({ project, engine: broken })).eraser.erase(doomed, [])).rejects.toThrow("Gone.");
  expect(await column(store, "runs", "run_id")).toEqual(["chat with Kim"]);

  expect(await store.eraser.resume()).toEqual([record.traceId]);
  await store.eraser.offDisk();
  expect(await hashed()).toEqual([{ ...before, erased: 2 }]);
  expect(await column(store, "records", "concat(structure, content)")).toEqual([""]);
  expect(await column(store, "runs", "run_id")).toEqual([]);
  expect(new Set(await column(store, "trace_keys", "key"))).toEqual(new Set([record.traceId]));
  expect(await store.eraser.resume()).toEqual([]);
});

test("a forged row gets no replacement, and an analysis from before the erasure is not saved", async () => {
  const store = await db.open();
  const record = saying("Kim's address");
  await store.put([record]);
  const forged = { ...store.prepare({ ...record, spanId: "f".repeat(16) }), mac: "0".repeat(32) };
  await db.engine.insert("records", jsonRows([{ project: store.project, received_at: 1, ...forged }]));
  const runs = await store.findRuns(["run"]);

  await store.eraser.erase(await store.eraser.plan([record.traceId], () => 1), []);
  await store.put([record]);
  expect(await column(store, "records", "concat(span_id, content)")).toEqual([record.spanId]);
  await expect(store.saveSummaries([{ run: runs[0] }])).rejects.toThrow(OvertakenError);
  expect((await store.findRuns(["run"]))[0].revision).not.toBe(runs[0].revision);
});

test("only the lists of the seals before a trace's last expiry are emptied", async () => {
  const store = await db.open();
  const [expired, standing] = ["a".repeat(32), "b".repeat(32)];
  const log = [
    [standing, "seal"],
    [expired, "seal"],
    [expired, "expiry"],
    [expired, "seal"],
  ].map(([subject, type], sequence) => {
    const statement = JSON.stringify({ type: `headwater.${type}/1`, time: `${sequence}` });
    const list = type === "seal" ? [`${sequence}`] : [];
    return { subject, sequence, statement, signature: `${sequence}`, spanIds: list, digests: list };
  });
  await store.seals.insertOnce(log, "0");

  expect(await store.eraser.emptyExpiredLists()).toEqual([expired]);
  expect(await store.eraser.emptyExpiredLists()).toEqual([]);
  expect((await store.seals.filedUnder([expired, standing])).flatMap((row) => row.digests)).toEqual(["0", "3"]);
  expect((await store.eraser.lastSeals([expired, standing])).map((row) => row.signature)).toEqual(["3", "0"]);
  expect(await store.hashes.strays()).toBe(0);
});

test("in a large trace, an erasure takes all of one record's text and none of another's", async () => {
  const store = await db.open();
  const history = "What was said before. ".repeat(20_000);
  const kept = saying(history);
  const doomed = { ...saying(`${history} Kim's address`), traceId: kept.traceId };
  const hashed = async () => (await store.hashes.of([kept.traceId], "all").next()).value.records;
  await store.put([kept, doomed]);
  expect(await column(store, "records", "content")).toEqual(["", ""]);
  const before = await hashed();
  expect(before.map(({ authentic }) => authentic)).toEqual([true, true]);
  const texts = (await store.eraser.allTexts().next()).value;
  expect(texts.filter(({ content }) => content.includes("Kim")).map((row) => row.span_id)).toEqual([doomed.spanId]);

  await store.eraser.erase(await store.eraser.plan([kept.traceId], ({ span_id }) => +(span_id === doomed.spanId)), []);
  await store.put([doomed]);
  await store.eraser.offDisk();
  expect(await column(store, "records", "concat(content, bulk)")).toEqual(["", store.prepare(kept).content]);
  expect(await hashed()).toEqual(before.map((one) => ({ ...one, erased: +(one.spanId === doomed.spanId) })));

  const changed = { ...store.prepare(kept), project: store.project, received_at: 1, bulk: " " };
  await db.engine.insert("records", jsonRows([changed]));
  expect((await hashed()).find(({ spanId }) => spanId === kept.spanId).authentic).toBe(false);
});
