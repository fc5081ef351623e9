// Rows are put into the tables behind the server's back, as anyone with the database's password could.
import { afterEach, expect, test, vi } from "vitest";
import { SealLog } from "../server/src/audit/seal-log.ts";
import { sealTraces } from "../server/src/audit/seal-traces.ts";
import { intakeOf } from "../server/src/intake.ts";
import { erase } from "../server/src/privacy/erase.ts";
import { applyRetention } from "../server/src/privacy/retention.ts";
import { rulesEditor } from "../server/src/privacy/rules.ts";
import { jsonRows } from "../store/src/engine.ts";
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
