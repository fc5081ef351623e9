import { ATTR, GEN_AI } from "@headwater/model";
import { expect, test } from "vitest";
import { jsonRows, select } from "../engine/engine.ts";
import { parseRecords, StoreBusyError, StoredRecord } from "../index.ts";
import { storedTable } from "../schema/table.ts";
import { span } from "../testing/samples.ts";
import { temporaryEngine } from "../testing/temporary-store.ts";

const db = temporaryEngine();
const read = async (store, ...traceIds) => [...parseRecords(await store.readRecords(traceIds))];

test("a read stops at the bytes that it was allowed", async () => {
  const store = await db.open();
  const record = span({ attributes: { [ATTR.input]: "x".repeat(3 * 2 ** 20) } });
  await store.write([store.prepare(record)]);
  await expect(store.readRecords([record.traceId], { mostBytes: 2 ** 20 })).rejects.toThrow(
    "over 1 MiB, too much for one analysis",
  );
  expect(await read(store, record.traceId)).toHaveLength(1);
});

test("a query that fails halfway leaves nothing in the next one's result", async () => {
  const settings = { max_block_size: 100, max_result_bytes: 2 ** 21 };
  const long = "SELECT randomPrintableASCII(1000) FROM numbers(10000)";
  await expect(db.engine.query(long, {}, "TabSeparatedRaw", settings)).rejects.toThrow();
  expect(await db.engine.query("SELECT 1", {}, "TabSeparatedRaw")).toHaveLength(2);
});

test("a record comes back as it went in, however odd its text", async () => {
  const odd = " nul\0 unit\x1f , tab\t line\n\r \\N ' \" half\ud83d 日本語 مرحبا \u2028";
  const record = span({
    signal: "log",
    spanId: "",
    name: odd,
    start: "99999999999999999999999",
    body: null,
    severity: { number: 17, text: odd },
    status: { code: "error", message: odd },
    attributes: { ...JSON.parse('{"__proto__":{"a":1}}'), [ATTR.input]: odd, [ATTR.runId]: odd, last: [1.5, null] },
    events: [{ time: "1", name: "exception", attributes: { "exception.message": odd } }],
  });
  const store = await db.open();
  await store.put([record]);
  const [stored] = await read(store, record.traceId);
  expect(stored).toEqual(record);
  // Structure comes back before content, each in the order that it had.
  expect(JSON.stringify(stored.attributes)).toBe(JSON.stringify({ [ATTR.runId]: odd, ...record.attributes }));
  expect((await store.resolveRun(odd.toWellFormed())).traceIds).toEqual([record.traceId]);
});

test("a run's id is kept whatever TSV would make of it", async () => {
  const ids = [
    "\\N",
    "NULL",
    '"',
    '""',
    "'a'",
    " ",
    "a\r\nb",
    "\x1f",
    "\ufeffa",
    "key",
    "a\\",
    "a\n\nb",
    "\t",
    "\\t\r",
  ];
  const store = await db.open();
  await store.put(ids.map((id) => span({ attributes: { [ATTR.runId]: id } })));
  expect((await store.findRuns(ids)).map((run) => run.id)).toEqual(ids);
});

test("a row from outside cannot hold what delimits rows and fields", async () => {
  const row = (await db.open()).prepare(span());
  expect(StoredRecord.safeParse(row).success).toBe(true);
  for (const mark of ["\x1f", "\r", "\n", "\t"])
    expect(StoredRecord.safeParse({ ...row, content: `{${mark}}` }).success).toBe(false);
});

test("records that differ in any way have different digests", async () => {
  const values = [1, "1", "1;", [1], ["1"], [], {}, "", null, "null", true, "\ud800", "\ud801", "\ufffd"];
  const nested = [[1, 2], [12], [[1], 2], ["a", "b"], ["a1:b"], { a: "b" }, { a: { b: 1 } }, { a: {}, b: 1 }];
  const [store, base] = [await db.open(), span()];
  const records = [...values, ...nested].flatMap((value) => [
    { ...base, attributes: { value } },
    { ...base, resource: { value } },
  ]);
  expect(new Set(records.map((record) => store.prepare(record).digest)).size).toBe(records.length);
});

test("a value of 16 MiB is stored beside small records", async () => {
  const big = span({ attributes: { [ATTR.output]: '"\n'.repeat(2 ** 23) } });
  const store = await db.open();
  await store.put([big, span({ traceId: big.traceId })]);
  const lengths = (await read(store, big.traceId)).map((record) => record.attributes[ATTR.output]?.length);
  expect(lengths.sort()).toEqual([2 ** 24, undefined]);
});

test("what was said is kept out of the structure column", async () => {
  const record = span({
    body: "secret 1",
    status: { code: "error", message: "secret 2" },
    attributes: {
      [GEN_AI.toolArguments]: "secret 3",
      "llm.input_messages.0.content": "secret 4",
      unknown: "secret 6",
      [GEN_AI.toolName]: "visible",
    },
    events: [{ time: "1", name: "note", attributes: { text: "secret 5" } }],
  });
  await (await db.open()).put([record]);
  const sql = "SELECT structure, content FROM records WHERE trace_id = {id:String}";
  const [row] = await select(db.engine, sql, { id: record.traceId });
  expect(row.structure).toContain("visible");
  expect(row.structure).not.toContain("secret");
  expect(row.content.match(/secret/g)).toHaveLength(6);
});

test("the first copy stands, before and after a merge, whichever file the second came from", async () => {
  const first = span({ attributes: { a: 1, b: 2 }, resource: { [ATTR.sourceFile]: "a.json", [ATTR.sourceIndex]: 0 } });
  const again = { ...first, attributes: { b: 2, a: 1 }, resource: { [ATTR.sourceFile]: "b.json" } };
  const store = await db.open({ project: "copies" });
  await store.put([first]);
  const before = await store.resolveRun(first.traceId);

  const reopened = await db.open({ project: "copies" });
  expect(await reopened.unheld([reopened.prepare(again)])).toEqual([]);
  await reopened.put([again, again]);
  for (const step of ["SELECT 1", `OPTIMIZE TABLE ${storedTable("records", db.engine.cluster)} FINAL`]) {
    await db.engine.command(step);
    expect(await read(store, first.traceId)).toEqual([first]);
    expect(await store.resolveRun(first.traceId)).toEqual(before);
  }
});

test("a long run is read whole, though a page ends among records that share a span id", async () => {
  const [early, late] = ["1", "2"].map((digit) => digit.repeat(32));
  const records = Array.from({ length: 10_020 }, (_, at) => {
    const spanId = `${at >= 9_990 && at < 10_010 ? 9_990 : at % 10_015}1`.padStart(16, "0");
    return span({ traceId: at < 10_015 ? early : late, spanId, name: `${at}` });
  });
  const store = await db.open();
  await store.put(records);
  const pages = await store.readRecords([early, late], { expected: records.length });
  expect(pages).toHaveLength(2);
  const names = [...parseRecords(pages)].map(({ name }) => Number(name));
  expect(names.sort((a, b) => a - b)).toEqual([...records.keys()]);
});

test("one span id with two contents keeps both", async () => {
  const one = span();
  const other = { ...one, name: "other" };
  const store = await db.open();
  await store.put([one]);
  expect(await store.unheld([one, other, other].map((record) => store.prepare(record)))).toEqual([
    store.prepare(other),
  ]);
  await store.put([other]);
  expect(await read(store, one.traceId)).toHaveLength(2);
});

test("a project sees nothing of another", async () => {
  const record = span();
  await (await db.open()).put([record]);
  const other = await db.open();
  expect(await read(other, record.traceId)).toEqual([]);
  await expect(other.resolveRun(record.traceId)).rejects.toThrow("No run");
});

test("concurrent writes share an insert", async () => {
  const tables = [];
  const insertPromptly = (table, ...rest) => {
    tables.push(table);
    return db.engine.insertPromptly(table, ...rest);
  };
  const store = await db.open({ engine: { insertPromptly } });
  const records = Array.from({ length: 1500 }, () => span());
  await Promise.all(records.map((record) => store.put([record])));
  expect(tables.filter((table) => table === "records")).toHaveLength(2);
  expect(await read(store, ...records.map((record) => record.traceId))).toHaveLength(1500);
});

test("a full queue refuses a write, and takes it once there is room", async () => {
  const store = await db.open({ maxQueuedBytes: 10 });
  const [first, second] = [span(), span()];
  const accepted = store.put([first]);
  await expect(store.put([second])).rejects.toThrow(StoreBusyError);
  await accepted;
  await store.put([second]);
  expect(await read(store, first.traceId, second.traceId)).toHaveLength(2);
});

test("a store is refused under another secret than it was made with", async () => {
  await db.open();
  await expect(db.open({ secret: "another" })).rejects.toThrow("made with another secret");
});

test("a store from a newer program is refused", async () => {
  await db.open();
  await db.engine.insert("migrations", jsonRows([{ version: 999 }]));
  await expect(db.open()).rejects.toThrow(/newer Headwater \(schema 999/);
  await db.engine.command(`DELETE FROM ${storedTable("migrations", db.engine.cluster)} WHERE version = 999`);
});

test("a read between two cursors gives each new record once, and the run's count includes them", async () => {
  const store = await db.open();
  const first = span();
  const [second, third] = [1, 2].map(() => span({ traceId: first.traceId }));
  const lookUp = async () => (await store.findRuns([first.traceId]))[0];
  await store.put([first]);
  const before = await lookUp();
  await store.put([first, second]);
  await store.put([second]);
  const now = await lookUp();
  await store.put([third]);
  const between = await store.readRecords(now.traceIds, { after: before.through, through: now.through });
  expect([[...parseRecords(between)], before.readable, now.readable]).toEqual([[second], 1, 2]);
});
