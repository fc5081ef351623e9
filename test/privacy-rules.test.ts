// Rows are put into the tables behind the server's back, as anyone with the database's password could.
import { afterEach, expect, test, vi } from "vitest";
import { LogCheck, sha256, signStatement } from "../audit/src/index.ts";
import { checkRecords } from "../server/src/audit/check-records.ts";
import { SealLog } from "../server/src/audit/seal-log.ts";
import { sealTraces } from "../server/src/audit/seal-traces.ts";
import { intakeOf } from "../server/src/intake.ts";
import { readAccessLog } from "../server/src/privacy/access-log.ts";
import { erase } from "../server/src/privacy/erase.ts";
import { applyRetention } from "../server/src/privacy/retention.ts";
import { readRules, rulesEditor } from "../server/src/privacy/rules.ts";
import { jsonRows } from "../store/src/engine/engine.ts";
import { mutate, outlast, unfinishedMutations } from "../store/src/erasure/mutations.ts";
import { span } from "../store/src/testing/samples.ts";
import { temporaryEngine } from "../store/src/testing/temporary-store.ts";

const db = temporaryEngine();
afterEach(() => vi.restoreAllMocks());

async function sealedRun() {
  const store = await db.open();
  const sealLog = new SealLog(store, []);
  const record = span();
  await store.put([record]);
  await sealTraces(store, sealLog, [record.traceId]);
  const parts = { intake: intakeOf(store), sealLog, announce: async () => {} };
  return {
    store,
    record,
    parts,
    rules: rulesEditor(store, sealLog, "kim"),
    slipIn: (table, row) => db.engine.insert(table, jsonRows([{ project: store.project, ...row }])),
    async takeOut(table, condition) {
      await mutate({ engine: db.engine, project: store.project }, table, condition);
      await outlast(() => unfinishedMutations(db.engine));
    },
    async problems() {
      const log = new LogCheck([]);
      for (const row of (await store.seals.page(0)).rows) log.add(row);
      return [...log.finish(), ...(await checkRecords(store, "")).problems].map(({ kind }) => kind);
    },
    retain: () => applyRetention(parts, new AbortController().signal),
    runs: () => store.findRuns([record.traceId]),
  };
}

test("a copy of a record with an earlier time of receipt does not make its run expire", async () => {
  const { store, record, rules, slipIn, retain, runs } = await sealedRun();
  await rules.retain({ contentDays: null, structureDays: 1 });
  await slipIn("records", { ...store.prepare(record), received_at: 1 });
  await retain();
  expect(await runs()).toMatchObject([{ receivedAt: 1n }]);

  vi.spyOn(Date, "now").mockReturnValue(Date.now() + 2 * 86_400_000);
  await retain();
  expect(await runs()).toEqual([]);
});

test("an old setting that is played again stops retention and erasure, and is named", async () => {
  const { store, record, parts, rules, slipIn, retain, runs } = await sealedRun();
  await rules.retain({ contentDays: 1, structureDays: 1 });
  await rules.retain({ contentDays: null, structureDays: null });
  const [old] = await store.seals.withAction(["retention.set"]);
  await slipIn("seals", { ...old, sequence: 9 });

  vi.spyOn(Date, "now").mockReturnValue(Date.now() + 2 * 86_400_000);
  await expect(retain()).rejects.toThrow("Entry 9 of the log");
  await expect(erase(parts, { run: record.traceId, confirm: true }, "kim")).rejects.toThrow("Entry 9 of the log");
  expect(await runs()).toMatchObject([{ records: 1, erasedLevels: 0 }]);
});

test("a hold on the project stops both", async () => {
  const { record, parts, rules, retain, runs } = await sealedRun();
  await rules.retain({ contentDays: 1, structureDays: 1 });
  const { id } = await rules.hold(undefined, "Case 114");

  vi.spyOn(Date, "now").mockReturnValue(Date.now() + 2 * 86_400_000);
  await retain();
  await expect(erase(parts, { run: record.traceId, everything: true, confirm: true }, "kim")).rejects.toThrow(
    `the project is under legal hold ${id}`,
  );
  expect(await runs()).toMatchObject([{ records: 1, erasedLevels: 0 }]);
});

test.each([
  ["who placed it", '"by":"kim"', '"by":"lee"'],
  ["when it was placed", '"time":"2', '"time":"1'],
])("a hold is not shown with a change to %s", async (_, from, to) => {
  const { store, rules, slipIn, takeOut } = await sealedRun();
  const { id } = await rules.hold(undefined, "Case 114");
  const [row] = await store.seals.withAction(["hold.place"]);
  await takeOut("seals", `sequence = ${id}`);
  await slipIn("seals", { ...row, statement: row.statement.replace(from, to) });
  await expect(readRules(store)).rejects.toThrow(`Entry ${id} of the log`);
});

test("a hold that is out of the log while an erasure and retention run is found once it is back", async () => {
  const { store, record, parts, rules, slipIn, takeOut, retain, runs, problems } = await sealedRun();
  const { id } = await rules.hold(undefined, "Case 114");
  await rules.retain({ contentDays: null, structureDays: 1 });
  const [hold] = await store.seals.withAction(["hold.place"]);
  await takeOut("seals", `sequence = ${id}`);
  await erase(parts, { run: record.traceId, confirm: true }, "kim");
  vi.spyOn(Date, "now").mockReturnValue(Date.now() + 2 * 86_400_000);
  await retain();
  expect(await runs()).toEqual([]);
  await slipIn("seals", hold);
  expect(await problems()).toEqual(["hidden-rule", "hidden-rule"]);
});

test("an erased record whose old row is put back is found, until it is erased again", async () => {
  const { store, record, parts, slipIn, takeOut, problems } = await sealedRun();
  const eraseRun = () => erase(parts, { run: record.traceId, confirm: true }, "kim");
  await eraseRun();
  expect(await problems()).toEqual([]);
  await takeOut("records", "erased > 0");
  await slipIn("records", { ...store.prepare(record), received_at: 1 });
  expect(await problems()).toEqual(["restored-record"]);
  await eraseRun();
  expect(await problems()).toEqual([]);
});

test("a trace's seals are numbered with no regard to its erasures and expiries", async () => {
  const { store, record, parts, rules, retain, problems } = await sealedRun();
  await erase(parts, { run: record.traceId, confirm: true }, "kim");
  await rules.retain({ contentDays: null, structureDays: 1 });
  vi.spyOn(Date, "now").mockReturnValue(Date.now() + 2 * 86_400_000);
  await retain();
  await store.put([record]);
  await sealTraces(store, parts.sealLog, [record.traceId]);
  const entries = (await store.seals.filedUnder([record.traceId])).map(({ statement }) => JSON.parse(statement));
  expect(entries.map(({ type, part }) => part ?? type)).toEqual([1, "headwater.erasure/1", "headwater.expiry/1", 2]);
  expect(await problems()).toEqual([]);
});

test("an entry from a later release is not called forged, and nothing is written over it", async () => {
  const { store, parts, rules, slipIn, problems } = await sealedRun();
  const [last] = await store.seals.newest(0, 1);
  const sequence = last.sequence + 1;
  const later = { ...JSON.parse(last.statement), type: "headwater.seal/2", sequence, previous: sha256(last.statement) };
  const signer = await parts.sealLog.signer();
  await slipIn("seals", { ...last, sequence, ...signStatement(signer, later) });
  await expect(problems()).rejects.toThrow("newer Headwater (headwater.seal/2)");
  await expect(rules.hold(undefined, "Case 114")).rejects.toThrow("newer Headwater (headwater.seal/2)");
  const access = signStatement(signer, { ...later, type: "headwater.access/2" });
  await slipIn("seals", { ...last, sequence, subject: "access", ...access });
  await expect(readAccessLog(store, sequence + 1, 10)).rejects.toThrow("newer Headwater (headwater.access/2)");
});
