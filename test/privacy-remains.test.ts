// What an erasure leaves, and what cannot undo it. Rows are put into the tables as anyone with the password could.
import { setTimeout as sleep } from "node:timers/promises";
import { contentHash, ERASED, LogCheck, readBundle, recordHash, recordsOf } from "@headwater/audit";
import { bareLog, canonicalJson, splitRecord } from "@headwater/model";
import { afterAll, describe, expect, test, vi } from "vitest";
import { buildBundle } from "../server/src/audit/build-bundle.ts";
import { checkRecords } from "../server/src/audit/check-records.ts";
import { SealLog } from "../server/src/audit/seal-log.ts";
import { sealTraces } from "../server/src/audit/seal-traces.ts";
import { trustedKeys } from "../server/src/audit/trusted-keys.ts";
import { intakeOf } from "../server/src/intake.ts";
import { erase } from "../server/src/privacy/erase.ts";
import { applyRetention } from "../server/src/privacy/retention.ts";
import { rulesEditor } from "../server/src/privacy/rules.ts";
import { jsonRows, select } from "../store/src/engine/engine.ts";
import { mutate, outlast, unfinishedMutations } from "../store/src/erasure/mutations.ts";
import { parseRecords } from "../store/src/index.ts";
import { macOf } from "../store/src/records/stored-record.ts";
import { span } from "../store/src/testing/samples.ts";
import { temporaryEngine } from "../store/src/testing/temporary-store.ts";

const db = temporaryEngine();
// The clock stays ahead, since a store never stamps a write earlier than the last.
afterAll(() => vi.useRealTimers());
const daysLater = (days) =>
  vi
    .useFakeTimers({ toFake: ["Date"], now: Date.now(), shouldAdvanceTime: true })
    .setSystemTime(Date.now() + days * 86_400_000);

const QUERY = span({
  name: "SELECT * FROM users WHERE name = 'Kim Lee'",
  attributes: { "session.id": "chat", "user.email": "kim@example.com", "input.value": "Kim Lee" },
  events: [{ time: "1", name: "exception", attributes: { "exception.type": "Timeout", "exception.message": "Kim" } }],
});
const LOG = { ...bareLog(QUERY.traceId, "1700000000000000005"), body: "Kim Lee", attributes: { goal: "Help Kim" } };
const TRACE = [QUERY.traceId];

/** As release 0.1.0 split a record. */
function oldTexts({ traceId: _trace, spanId: _span, body, ...rest }) {
  const said = rest.attributes["input.value"];
  const attributes = { ...rest.attributes, ...(said && { "input.value": null }) };
  const events = rest.events.map((event) => event.attributes);
  return {
    structure: JSON.stringify({ ...rest, attributes, events: rest.events.map((one) => ({ ...one, attributes: {} })) }),
    content: JSON.stringify({ attributes: { "input.value": said }, body, events, statusMessage: "" }),
  };
}

async function project(split = splitRecord, options = {}) {
  const store = await db.open(options);
  const scope = { engine: db.engine, project: store.project };
  // These tests read the tables, so they need not wait for old parts to go.
  store.eraser.offDisk = () => outlast(() => unfinishedMutations(db.engine));
  const sealLog = new SealLog(store, []);
  const parts = { intake: intakeOf(store), sealLog, announce: async () => {} };
  const signed = (row) => ({ ...row, mac: macOf(store.key("record-mac"), row, recordHash(row)) });
  const rows = [QUERY, LOG].map((record) => signed({ ...store.prepare(record), ...split(record) }));
  await store.write(rows);
  await sealTraces(store, sealLog, TRACE);
  const received_at = `${Date.now()}000000`;
  const sorted = (records) =>
    records
      .filter(({ name }) => name !== "headwater.erasure")
      .map(canonicalJson)
      .sort();
  async function checkedLog() {
    const log = new LogCheck([]);
    for (const row of (await store.seals.page(0)).rows) log.add(row);
    return log;
  }
  return {
    store,
    parts,
    rows,
    signed,
    rules: rulesEditor(store, sealLog, "ana"),
    erase: (request = {}) =>
      erase(parts, { ...(!request.subject && { run: TRACE[0] }), confirm: true, ...request }, "ana"),
    retain: () => applyRetention(parts, new AbortController().signal).then(() => store.eraser.offDisk()),
    read: async () => sorted([...parseRecords(await store.readRecords(TRACE))]),
    onDisk: async () =>
      JSON.stringify(
        await select(db.engine, "SELECT * FROM records WHERE project = {project:String}", { project: store.project }),
      ),
    putBack: (row = rows[0]) =>
      db.engine.insert("records", jsonRows([{ project: store.project, received_at, ...row }])),
    takeOut: () => mutate(scope, "records", `digest = '${rows[0].digest}'`).then(() => store.eraser.offDisk()),
    problems: async () =>
      [...(await checkedLog()).finish(), ...(await checkRecords(store, "")).problems].map(({ kind }) => kind),
    notices: async () => (await checkedLog()).notices.list(),
    async bundled() {
      await sealTraces(store, sealLog, TRACE);
      const { bytes } = buildBundle(
        {
          about: { project: store.project, run: "chat", event: null, time: new Date().toISOString() },
          format: "json",
          inputs: { maxEvents: 100, silenceMs: 0, policies: [] },
          keys: (await trustedKeys(store)).map(({ row: { statement, signature } }) => ({ statement, signature })),
          entries: await store.seals.filedUnder(TRACE),
          publicKey: (await sealLog.signer()).publicKey,
        },
        await store.readRecordParts(TRACE, {}),
      );
      return sorted(recordsOf(readBundle(new TextDecoder().decode(bytes), "It").bundle.traces));
    },
  };
}

async function withoutMerges(act) {
  await db.engine.command("SYSTEM STOP MERGES records");
  await act().finally(() => db.engine.command("SYSTEM START MERGES records"));
}

test("a run that 0.1.0 stored reads as today's after each erasure, in a bundle too", async () => {
  const [old, fresh] = [await project(oldTexts), await project()];
  const [before] = await old.store.findRuns(["chat"]);
  for (const request of [{ subject: "kim@example.com" }, {}, {}, { everything: true }]) {
    expect(await old.erase(request)).toEqual(await fresh.erase(request));
    await old.store.write(old.rows.slice(0, 1));
    expect(await old.read()).toEqual(await fresh.read());
    expect(await old.bundled()).toEqual(await fresh.read());
    expect(await old.problems()).toEqual([]);
    expect(await old.onDisk()).not.toMatch(request.subject ? /FROM users|kim@/ : /kim/i);
    expect(await old.store.findRuns(["chat"])).toMatchObject([{ traceIds: TRACE, receivedAt: before.receivedAt }]);
  }
});

test.each([
  ["today", splitRecord],
  ["by 0.1.0", oldTexts],
])("an address that was stored %s as a session's id stays only as the run's", async (_, split) => {
  const { store, parts, signed, erase, onDisk, problems, read, bundled } = await project(split);
  const naming = (id, attributes) => {
    const record = { ...QUERY, spanId: id.repeat(16), attributes };
    return signed({ ...store.prepare(record), ...split(record) });
  };
  const rows = [
    naming("1", { "headwater.run.id": "lee@example.com", "session.id": "kim@example.com" }),
    naming("2", { "session.id": "kim@example.com" }),
  ];
  await store.write(rows);
  await sealTraces(store, parts.sealLog, TRACE);
  for (const _round of [1, 2]) {
    await erase();
    await store.write(rows);
    expect(await onDisk()).not.toMatch(/kim/i);
    expect(await store.findRuns(["lee@example.com"])).toMatchObject([{ traceIds: TRACE }]);
    expect(await read()).toHaveLength(4);
    expect(await bundled()).toEqual(await read());
    expect(await problems()).toEqual([]);
  }
  const keys = "SELECT key FROM trace_keys WHERE project = {project:String}";
  expect(JSON.stringify(await select(db.engine, keys, { project: store.project }))).not.toMatch(/kim/i);
});

test("of two erasures at once, the one that takes more prevails", async () => {
  const { erase, onDisk, problems } = await project(oldTexts);
  await Promise.all([erase(), erase({ everything: true })]);
  expect(await onDisk()).not.toMatch(/Timeout|kim/i);
  expect(await problems()).toEqual([]);
});

test("what expired under 0.1.0 is finished unless it is held, and its structure expires no later for that", async () => {
  const { store, rows, rules, retain, onDisk, problems, putBack, signed, bundled, read } = await project(oldTexts);
  for (const row of rows)
    await putBack(signed({ ...row, erased: ERASED.content, witness: contentHash(row), content: "" }));
  await store.eraser.erase(await store.eraser.plan(TRACE, () => ERASED.nothing), []);
  await rules.retain({ contentDays: 1, structureDays: 5 });
  const { id } = await rules.hold("chat", "Case 114");
  daysLater(4);
  await retain();
  expect(await onDisk()).toContain("kim@example.com");

  await rules.release(id);
  await retain();
  expect(await onDisk()).not.toMatch(/kim/i);
  expect(await problems()).toEqual([]);
  expect((await checkRecords(store, "")).counts).toMatchObject({ unsealed: 0, erased: 2 });
  expect(await bundled()).toEqual(await read());
  await retain();
  expect(await store.eraser.isNarrowed()).toBe(true);

  daysLater(2);
  await retain();
  expect(await onDisk()).toBe("[]");
});

describe.each([
  ["today", splitRecord],
  ["by 0.1.0", oldTexts],
])("the old row of a record that was stored %s is found", (_, split) => {
  const WAYS = {
    "an erasure": ({ erase }) => erase(),
    async "the expiry of content"({ rules, retain }) {
      await rules.retain({ contentDays: 1, structureDays: null });
      daysLater(2);
      await retain();
    },
    async "an erasure that was cut short"({ erase, retain }) {
      const command = vi.spyOn(db.engine, "command").mockRejectedValue(new Error("Gone."));
      await expect(erase().finally(() => command.mockRestore())).rejects.toThrow("Gone.");
      await retain();
    },
  };

  test.each(Object.keys(WAYS))("beside the erased one and in its place, after %s", async (way) => {
    const run = await project(split, { engine: { command: (sql) => db.engine.command(sql) } });
    await WAYS[way](run);
    expect(await run.problems()).toEqual([]);
    await withoutMerges(async () => {
      await run.putBack();
      expect(await run.problems()).toEqual(["restored-record"]);
    });
    await run.takeOut();
    await run.putBack();
    expect(await run.problems()).toEqual(["restored-record"]);
    await run.erase();
    expect(await run.problems()).toEqual([]);
    expect(await run.onDisk()).not.toMatch(/kim/i);
  });
});

test("an erasure that is cut short before it changes a row is reported until it is run again", async () => {
  const { store, erase, retain, problems, notices, onDisk } = await project(oldTexts, {
    engine: { insertPromptly: (...args) => db.engine.insertPromptly(...args) },
  });
  const unfinished = [expect.stringContaining("has not finished")];
  vi.spyOn(store.eraser, "plan").mockRejectedValueOnce(new Error("Gone."));
  await expect(erase()).rejects.toThrow("Gone.");
  expect([await problems(), await notices()]).toEqual([[], unfinished]);

  vi.spyOn(db.engine, "insertPromptly").mockRejectedValue(new Error("Gone."));
  await expect(erase().finally(() => vi.restoreAllMocks())).rejects.toThrow();
  await retain();
  expect(await problems()).toEqual(["restored-record", "restored-record"]);

  await erase();
  expect([await problems(), await notices()]).toEqual([[], [expect.stringContaining("in the place of 2 records")]]);
  expect(await onDisk()).not.toMatch(/kim/i);
});

test("a row that is put back after its run expired is found, and is not sealed again", async () => {
  const { store, parts, rules, retain, putBack, problems } = await project();
  await rules.retain({ contentDays: null, structureDays: 1 });
  daysLater(2);
  await retain();
  await store.put([LOG]);
  await putBack();
  await sealTraces(store, parts.sealLog, TRACE);
  expect((await checkRecords(store, "")).counts).toMatchObject({ sealed: 1 });
  // Retention has deleted the run key that it carries, too.
  expect(await problems()).toEqual(["restored-record", "hidden-trace"]);
});

test("a check finds nothing wrong with an erasure that is under way", async () => {
  const insertPromptly = async (...args) => {
    if (isSlow) await sleep(300);
    return db.engine.insertPromptly(...args);
  };
  let isSlow = false;
  const { erase, problems } = await project(oldTexts, { engine: { insertPromptly } });
  isSlow = true;
  const erasure = erase().finally(() => {
    isSlow = false;
  });
  while (isSlow) expect(await problems()).toEqual([]);
  await erasure;
});

test.each([false, true])("another version of an erased record stays erased, with everything %s", async (everything) => {
  const { store, erase, onDisk } = await project(oldTexts);
  await erase({ everything });
  const respelled = [QUERY, LOG].map((record) => ({ ...record, dropped: 1 }));
  expect(await store.unheld(respelled.map((record) => store.prepare(record)))).toEqual([]);
  const grown = { ...QUERY, end: "1700000000000000777", attributes: { ...QUERY.attributes, "headwater.revision": 9 } };
  await store.put(respelled);
  await store.put([grown, { ...LOG, start: "1700000000000000009", body: "Later", attributes: {} }]);
  expect(await onDisk()).not.toMatch(/kim/i);
  expect(await onDisk()).toContain("Later");
  expect((await onDisk()).includes(grown.end)).toBe(!everything);
});

test("a write by another process that outlasts an erasure takes its text off the disk again", async () => {
  const { store, rows, erase, onDisk, problems } = await project();
  let erasure: Promise<unknown> | undefined;
  const insertPromptly = async (...args) => {
    erasure ??= Promise.all([erase(), sleep(2100)]);
    await erasure;
    return db.engine.insertPromptly(...args);
  };
  const other = await db.open({ project: store.project, shared: true, engine: { insertPromptly } });
  await other.write(rows);
  await store.eraser.offDisk();
  expect(await onDisk()).not.toMatch(/kim/i);
  expect(await problems()).toEqual([]);
});
