import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { ACKNOWLEDGE_BREAK, LogCheck, readStamp, sha256, signStatement } from "../audit/src/index.ts";
import { LogStamps, stampRequest } from "../audit/src/stamps/index.ts";
import { ChainCheck } from "../server/src/audit/chain-check.ts";
import { stampsOver } from "../server/src/audit/run-stamps.ts";
import { SealLog } from "../server/src/audit/seal-log.ts";
import { stampIfDue } from "../server/src/audit/stamper.ts";
import { jsonRows } from "../store/src/engine/engine.ts";
import { temporaryEngine } from "../store/src/testing/temporary-store.ts";
import { scratchFolder } from "./support/process.ts";
import { serveAuthority, testAuthority } from "./support/time-stamps.ts";

const context = temporaryEngine();
const folder = scratchFolder();
const authority = testAuthority(folder.path);
const ROOT = authority.pins("root");
const TRACE = "a".repeat(32);

let tsa: Awaited<ReturnType<typeof serveAuthority>>;
beforeAll(async () => {
  tsa = await serveAuthority(authority.reply);
});
beforeEach(() => void Object.assign(tsa, { answer: authority.reply, requests: [] }));
afterAll(() => {
  tsa.close();
  folder.remove();
});

async function newLog(seals) {
  const store = await context.open();
  const sealLog = new SealLog(store, []);
  const log = { store, sealLog, chain: new ChainCheck(store, sealLog) };
  const draft = { type: "headwater.seal/1", trace: TRACE, part: 1, records: 1, root: sha256("") };
  const grow = (count) => sealLog.append(() => Array(count).fill({ draft }));
  const stamp = ({ most = undefined, ...options } = {}) =>
    stampIfDue(log, { url: tsa.url, certificates: ROOT, everyMs: 0, ...options }, new AbortController().signal, most);
  const rows = async () => (await store.seals.page(0)).rows;
  const stretches = async () =>
    (await store.seals.filedUnder(["stamps"])).map(readStamp).map(({ covers }) => [covers.from, covers.size]);
  const insert = (row) => context.engine.insert("seals", jsonRows([{ project: store.project, ...row }]));
  await grow(seals);
  return { ...log, grow, stamp, rows, stretches, insert };
}

function checked(rows, certificates = ROOT) {
  const stamps = new LogStamps(certificates);
  const log = new LogCheck([], (entry, hash) => stamps.add(entry, hash));
  for (const row of rows) log.add(row);
  return { problems: [...log.finish(), ...stamps.problems], ...stamps.summary };
}

const soundSize = async ({ chain }) => (await chain.soundPart()).size;

describe("stamping", () => {
  test("is done when the log has grown and the time has come, and only a hash leaves", async () => {
    const log = await newLog(2);
    expect([await log.stamp({ credentials: "us:secret" }), await log.stamp()]).toEqual([true, false]);
    await log.grow(1);
    expect([await log.stamp({ everyMs: 3_600_000 }), await log.stamp()]).toEqual([false, true]);
    await log.grow(1);
    expect(await log.stretches()).toEqual([
      [0, 3],
      [3, 5],
    ]);
    expect(tsa.requests.map(({ headers }) => headers.authorization)).toEqual([`Basic ${btoa("us:secret")}`, undefined]);
    expect(Math.max(...tsa.requests.map(({ body }) => body.length))).toBeLessThanOrEqual(70);

    const rows = await log.rows();
    expect(checked(rows)).toMatchObject({ problems: [], count: 2, unstamped: 1, times: { last: expect.any(String) } });
    expect(checked(rows, [])).toMatchObject({ problems: [], count: 2, times: null });
    expect(checked(rows, authority.pins(authority.issue("other", "other", ""))).problems).toMatchObject([
      { kind: "bad-stamp", sequence: 3 },
      { kind: "bad-stamp", sequence: 5 },
    ]);
  });

  test("catches up on a long log at once, and each seal gets the earliest stamp over it", async () => {
    const log = await newLog(6);
    while (await log.stamp({ most: 3, everyMs: 3_600_000 }));
    await log.grow(1);
    const stamps = await stampsOver(log.store, await log.store.seals.filedUnder([TRACE]), await log.chain.soundPart());
    expect(stamps.map(({ seals }) => seals.map(({ sequence }) => sequence))).toEqual([[1, 2], [3, 4, 5], [6]]);
    expect(checked(await log.rows())).toMatchObject({ problems: [], count: 3, unstamped: 1 });
  });

  test("by two leaders at once is kept once", async () => {
    const log = await newLog(1);
    expect((await Promise.all([log.stamp(), log.stamp()])).sort()).toEqual([false, true]);
    expect(await log.stretches()).toEqual([[0, 2]]);
  });

  test("keeps no reply that is wrong, and names what is wrong with it", async () => {
    const log = await newLog(1);
    const flipped = (bytes, at) => Buffer.from(bytes).fill(bytes.at(at) ^ 1, bytes.length + at, bytes.length + at + 1);
    const stranger = authority.issue("stranger", "stranger", "extendedKeyUsage=critical,timeStamping");
    for (const [answer, cause] of [
      [() => 503, "HTTP status 503"],
      [() => 307, "redirect"],
      [() => "<html>Sign in</html>", "not an RFC 3161 reply"],
      [() => Buffer.alloc(100_000), "far more than a time stamp"],
      [(query) => authority.reply(query, { digests: "sha512" }), "refusal: Message digest algorithm is not supported"],
      [() => authority.reply(stampRequest("another").body), "another checkpoint"],
      // A request ends with its nonce and three bytes that ask for the certificate.
      [(query) => authority.reply(flipped(query, -4)), "does not repeat the nonce"],
      [(query) => flipped(authority.reply(query), -1), "signature does not fit"],
      [(query) => authority.reply(query, { signer: stranger }), "no pinned certificate"],
    ]) {
      tsa.answer = answer;
      await expect(log.stamp()).rejects.toThrow(cause);
    }
    expect(await log.stretches()).toEqual([]);
  });

  test("exposes a log that the key's holder rewrote around it", async () => {
    const log = await newLog(2);
    await log.stamp();
    const signer = await log.sealLog.signer();
    let previous = null;
    const rewritten = (await log.rows()).map((row) => {
      const change = row.sequence === 1 ? { root: sha256("other records") } : {};
      const signed = signStatement(signer, { ...JSON.parse(row.statement), ...change, previous });
      previous = sha256(signed.statement);
      return { ...row, ...signed };
    });
    expect(checked(rewritten).problems).toMatchObject([{ kind: "rewritten-history", sequence: 3 }]);
  });

  test("that comes long after an entry shows as its wait", async () => {
    const log = await newLog(0);
    const draft = { type: "headwater.access/1", action: "export", by: "us", details: {} };
    await log.sealLog.append(() => [{ draft, time: new Date(Date.now() - 86_400_000).toISOString() }]);
    await log.stamp();
    expect(checked(await log.rows()).times.longestWaitMs).toBeGreaterThanOrEqual(86_400_000);
  });
});

describe("the check of the chain", () => {
  test("reads only what is new, takes a row that is there twice, and still finds a later fork of an old entry", async () => {
    const log = await newLog(3);
    const links = vi.spyOn(log.store.hashes.chain, "links");
    await soundSize(log);
    await log.grow(2);
    expect([await soundSize(log), await soundSize(log)]).toEqual([6, 6]);
    expect(links.mock.calls).toEqual([
      [0, 4],
      [4, 6],
    ]);
    const [, row] = await log.rows();
    await log.insert(row);
    expect(await soundSize(log)).toBe(6);
    await log.insert({
      ...row,
      ...signStatement(await log.sealLog.signer(), { ...JSON.parse(row.statement), part: 9 }),
    });
    await expect(log.chain.soundPart()).rejects.toThrow("The log is forked: it has two entries 1.");
    await expect(log.stamp()).rejects.toThrow("forked");
  });

  test.each([
    [3, "Entry 2 is missing from the log."],
    [2, "Entry 2 does not follow from the one before it."],
  ])("refuses a signed entry %i that follows from nothing", async (sequence, message) => {
    const log = await newLog(1);
    const [, row] = await log.rows();
    const signed = signStatement(await log.sealLog.signer(), { ...JSON.parse(row.statement), sequence });
    await log.insert({ ...row, ...signed, sequence });
    await expect(log.chain.soundPart()).rejects.toThrow(message);
  });
});

describe("a break that an admin has acknowledged", () => {
  const stampedSeals = async ({ store, chain }) =>
    (await stampsOver(store, await store.seals.filedUnder([TRACE]), await chain.soundPart())).map(({ seals }) =>
      seals.map(({ sequence }) => sequence),
    );
  const remove = ({ store }, place) =>
    context.engine.command(
      `ALTER TABLE seals DELETE WHERE project = '${store.project}' AND sequence = ${place} SETTINGS mutations_sync = 2`,
    );
  const stray = (log, sequence, subject) => log.insert({ sequence, subject, statement: "{}", signature: "" });

  test.each([
    ["a hole", (log) => remove(log, 3), "Entry 3 is missing from the log."],
    ["a stray stamp", (log) => stray(log, 4, "stamps"), "The log is forked: it has two entries 4."],
  ])("stops no later stamp, keeps the earlier ones that fit, and is still reported: %s", async (_, harm, problem) => {
    const log = await newLog(1);
    await log.stamp();
    await log.grow(2);
    expect(await log.chain.acknowledge("us", "Too early.")).toBeNull();
    await harm(log);
    await expect(log.stamp()).rejects.toThrow(problem);
    const known = await log.chain.acknowledge("us", "A replica lagged.");
    expect(known).toMatchObject({ entry: 5, by: "us", problem, reason: "A replica lagged." });
    await log.grow(1);
    expect(await log.stamp()).toBe(true);
    expect(await new ChainCheck(log.store, log.sealLog).soundPart()).toEqual({ start: 6, size: 8, knownBreak: known });
    expect(await stampedSeals(log)).toEqual([[1], [6]]);
    const { problems, count } = checked(await log.rows());
    expect([problems.length, count]).toEqual([1, 2]);

    await remove(log, 6);
    await expect(log.chain.soundPart()).rejects.toThrow("Entry 6 is missing");
  });

  test("costs a run only the stamp that it lies under", async () => {
    const log = await newLog(2);
    await log.stamp();
    await remove(log, 2);
    await log.chain.acknowledge("us", "Lost.");
    expect(await stampedSeals(log)).toEqual([]);
  });

  test("counts only if the signed chain leads back to the acknowledgement", async () => {
    const log = await newLog(3);
    const [, , row] = await log.rows();
    await remove(log, 1);
    const claim = {
      type: "headwater.access/1",
      action: ACKNOWLEDGE_BREAK,
      by: "us",
      details: { problem: "", reason: "" },
    };
    await log.insert({
      ...row,
      subject: "access",
      statement: JSON.stringify({ ...JSON.parse(row.statement), ...claim }),
    });
    await expect(log.chain.soundPart()).rejects.toThrow("Entry 3 does not follow");
  });
});
