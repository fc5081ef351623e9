import { ATTR, GEN_AI, groupRuns, NotFoundError } from "@headwater/model";
import fc from "fast-check";
import { expect, inject, test } from "vitest";
import { jsonRows } from "../engine/engine.ts";
import { newTraceId, span, stamp, summarise } from "../testing/samples.ts";
import { temporaryEngine } from "../testing/temporary-store.ts";

const db = temporaryEngine();
const inRun = (id, fields) => span({ attributes: { [ATTR.runId]: id }, ...fields });
const inSession = (id, fields) => span({ attributes: { "session.id": id }, ...fields });
const listed = async (store, filter = {}) => (await store.listRuns(filter)).runs.map((run) => run.id);

test("runs are those that the model finds in the stored records, through crashes between inserts", async () => {
  // The last two sort one way as UTF-16 and the other way as UTF-8.
  const ids = ["a", "b", "\uffff", "😀"];
  const traceIds = ["1", "2", "3"].map((digit) => digit.repeat(32));
  const key = fc.constantFrom(ATTR.runId, GEN_AI.conversationId, "session.id", "unrelated");
  const record = fc
    .tuple(fc.constantFrom(...traceIds), key, fc.constantFrom(...ids), fc.constantFrom("0", "9", "10"))
    .map(([traceId, name, id, start]) => span({ traceId, start, attributes: { [name]: id } }));
  const batch = fc.record({
    records: fc.array(record, { minLength: 1, maxLength: 5 }),
    crashAt: fc.constantFrom(null, null, null, "trace_keys", "records"),
  });
  const property = fc.asyncProperty(fc.array(batch, { minLength: 2, maxLength: 6 }), async (batches) => {
    let crashAt = null;
    const insertPromptly = (table, ...rest) =>
      table === crashAt ? Promise.reject(new Error()) : db.engine.insertPromptly(table, ...rest);
    const store = await db.open({ engine: { insertPromptly } });
    for (const next of batches) {
      crashAt = next.crashAt;
      if (crashAt) await expect(store.put(next.records)).rejects.toThrow();
      else await store.put(next.records);
    }
    const expected = [...groupRuns(batches.flatMap((next) => (next.crashAt ? [] : next.records)))].map(
      ([id, records]) => [id, [records.length, ...new Set(records.map(({ traceId }) => traceId).sort())]],
    );
    const found = (await store.findRuns([...ids, ...traceIds])).map((run) => [run.id, [run.records, ...run.traceIds]]);
    expect(Object.fromEntries(found)).toEqual(Object.fromEntries(expected));
  });
  await fc.assert(property, { seed: 2, numRuns: inject("clickhouse") ? 8 : 40 });
});

test("a run is found by its id, an earlier id, a trace id in either case, or a prefix", async () => {
  const store = await db.open();
  const traceId = `abcdef${newTraceId().slice(6)}`;
  await store.put([inSession("session 7", { traceId }), inRun("ticket-4812"), inRun("ticket-5")]);
  await store.put([inRun("ticket-4812", { traceId })]);
  for (const name of ["ticket-4812", "session 7", traceId, traceId.toUpperCase(), "abcdef", "ABCDEF"]) {
    expect(await store.resolveRun(name)).toMatchObject({ id: "ticket-4812", records: 3 });
  }
  await expect(store.resolveRun("ticket-4")).rejects.toThrow('Did you mean "ticket-4812"?');
  await expect(store.resolveRun("abcde")).rejects.toThrow("at least 6 characters");
  await expect(store.resolveRun("%%%%%%")).rejects.toThrow(NotFoundError);
});

test("only a long generated id may be shortened, and never for a change", async () => {
  const store = await db.open();
  const uuids = ["5a2c0863-216d-488c-9f6d-d8288dc90478", "5a2c0899-216d-488c-9f6d-d8288dc90478"];
  await store.put([...uuids, "1234567", "abc123"].map((id) => inRun(id)));
  expect((await store.resolveRun("5a2c0863-2")).id).toBe(uuids[0]);
  await expect(store.resolveRun("5a2c08")).rejects.toThrow("more than one run");
  await expect(store.resolveRun("5a2c086", { whole: true })).rejects.toThrow(`Did you mean "${uuids[0]}"?`);
  for (const name of ["123456", "ABC123"]) await expect(store.resolveRun(name)).rejects.toThrow(NotFoundError);
});

test("a whole id wins over a longer id that starts with it", async () => {
  const store = await db.open();
  await store.put([inRun("ticket-1"), inRun("ticket-12")]);
  expect((await store.resolveRun("ticket-1")).id).toBe("ticket-1");
});

test("the backlog holds what is new, changed, or read by another analyzer", async () => {
  const store = await db.open();
  const record = inRun("r");
  const behind = async (version) => (await store.findBacklog(stamp(version))).traceIds;
  await store.put([record]);
  expect(await behind(1)).toEqual([record.traceId]);
  await summarise(store, "r", { reviewAt: 1234 });
  expect(await store.findBacklog(stamp(1))).toEqual({ traceIds: [], reviews: [{ runId: "r", reviewAt: 1234 }] });
  expect(await behind(2)).toEqual([record.traceId]);
  await store.put([span({ traceId: record.traceId })]);
  expect(await behind(1)).toEqual([record.traceId]);
});

test("a trace that moved stays in the backlog until its old run is retired", async () => {
  const store = await db.open();
  const traceId = newTraceId();
  await store.put([span({ traceId })]);
  await summarise(store, traceId);
  await store.put([inRun("new", { traceId })]);
  await summarise(store, "new");
  expect((await store.findBacklog(stamp(1))).traceIds).toEqual([traceId]);
  await store.retireRuns([traceId], await store.nextGeneration());
  expect((await store.findBacklog(stamp(1))).traceIds).toEqual([]);
  expect(await listed(store)).toEqual(["new"]);
});

test("pages give each run once, newest first, and a file's runs in the file's order", async () => {
  const store = await db.open();
  await store.put(["old", "new", "z", "y", "x"].map((id) => inRun(id)));
  await summarise(store, "old", { start: "9" });
  await summarise(store, "new", { start: "10" });
  for (const [index, id] of ["z", "y", "x"].entries()) await summarise(store, id, { source: { file: "f", index } });
  const pages = [];
  for (let cursor: string | undefined; pages.length === 0 || cursor; ) {
    const page = await store.listRuns({ limit: 2, cursor });
    expect(page.total).toBe(5);
    pages.push(page.runs.map((run) => run.id));
    cursor = page.nextCursor;
  }
  expect(pages).toEqual([["z", "y"], ["x", "new"], ["old"]]);
  await expect(store.listRuns({ cursor: "nonsense" })).rejects.toThrow("cursor");
});

test("filters see only a run's latest summary, and take text as text", async () => {
  const store = await db.open();
  await store.put([inRun("a"), inRun("b")]);
  await summarise(store, "a", { status: "running" });
  await summarise(store, "a", { status: "failed", service: "shop", headline: "Возврат of 100% didn't go \ud83d" });
  await summarise(store, "b", { agent: "clerk" });
  expect(await listed(store, { status: "running" })).toEqual([]);
  expect(await listed(store, { status: "failed", service: "shop" })).toEqual(["a"]);
  expect(await listed(store, { agent: "clerk" })).toEqual(["b"]);
  for (const text of ["возврат", "%", "didn't"]) expect(await listed(store, { text })).toEqual(["a"]);
  expect(await listed(store, { text: "' OR 1=1 --" })).toEqual([]);
});

test("a long trace that is counted on is as if counted whole, whatever has happened to it", async () => {
  const store = await db.open();
  const [{ project }, traceId] = [store, newTraceId()];
  const spans = Array.from({ length: 3001 }, () => inSession("chat", { traceId }));
  const insert = (record, fields) =>
    db.engine.insert("records", jsonRows([{ project, ...store.prepare(record), received_at: 1, ...fields }]));
  const changes = [
    () => store.put(spans),
    () => store.put([span({ traceId })]),
    () => store.put([spans[0], span({ traceId })]),
    () => insert(span({ traceId })),
    () => store.put([inRun("late key", { traceId })]),
    () => insert(spans[1], { erased: 1, received_at: `${2n ** 63n}` }),
  ];
  for (const change of changes) {
    await change();
    const afresh = await db.open({ project });
    expect(await store.findRuns(["chat", "late key"])).toEqual(await afresh.findRuns(["chat", "late key"]));
  }
  expect(await store.resolveRun("chat")).toMatchObject({ id: "late key", records: 3005, erasedLevels: 1 });
});
