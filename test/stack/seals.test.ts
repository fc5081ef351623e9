// Tampering is done as an intruder with the database's password would do it: in SQL, behind the server's back.
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { signerOf, signStatement } from "../../audit/src/index.ts";
import { runHeadwater, startService } from "../support/service.ts";
import { newTraceId, sendSpans, toolSpan } from "../support/spans.ts";
import { startClickHouse } from "./clickhouse.mjs";
import { metric, PATIENTLY } from "./deployment.ts";

let clickhouse: Awaited<ReturnType<typeof startClickHouse>>;
beforeAll(async () => {
  clickhouse = await startClickHouse();
});
afterAll(() => clickhouse.stop());

const newSecret = () => randomBytes(32).toString("hex");
const payments = (count, traceId = newTraceId()) =>
  Array.from({ length: count }, (_, at) => toolSpan("pay", { amount: 100 + at }, "paid", { traceId, at }));

async function newStore() {
  const database = `hw${randomBytes(4).toString("hex")}`;
  const env = {
    HEADWATER_SECRET: newSecret(),
    HEADWATER_CLICKHOUSE_URL: clickhouse.url,
    HEADWATER_CLICKHOUSE_DATABASE: database,
  };
  async function sql(body) {
    const response = await fetch(`${clickhouse.url}/?database=${database}&mutations_sync=2`, { method: "POST", body });
    const text = await response.text();
    if (!response.ok) throw new Error(text);
    return text.trim();
  }
  async function serve(extra = {}) {
    const service = await startService({ env: { ...env, ...extra } });
    onTestFinished(() => service.stop());
    const audit = (...args) => runHeadwater(["audit", ...args, "--url", service.url]);
    async function check(...args) {
      const { status, stdout, stderr } = await audit("check", "--json", ...args);
      expect(stderr).toBe("");
      const result = JSON.parse(stdout);
      expect(status).toBe(result.intact ? 0 : 1);
      return result;
    }
    async function sealed(spans) {
      await sendSpans(service, spans);
      await expect.poll(async () => (await service.json("/api/v1/audit/records")).counts.unsealed, PATIENTLY).toBe(0);
    }
    return Object.assign(service, { audit, check, sealed });
  }
  return { sql, serve, file: (name) => join(clickhouse.folder, `${database}-${name}`) };
}

const kinds = ({ problems }) => problems.map(({ kind, sequence }) => [kind, sequence]);

test("each record that is changed, removed or slipped in is named, and none of them gets sealed", async () => {
  const { sql, serve } = await newStore();
  const server = await serve();
  const traces = Array.from({ length: 9 }, () => payments(3));
  await server.sealed(traces.flat());
  expect(await server.check()).toMatchObject({ intact: true, entries: 10, records: { traces: 9, sealed: 27 } });

  const [content, structure, moved, blanked, removed, unlisted, gone, forged, hidden] = traces.map(([span]) => span);
  const update = (change, { spanId }) => sql(`ALTER TABLE records UPDATE ${change} WHERE span_id = '${spanId}'`);
  await update("content = replaceAll(content, '100', '900')", content);
  await update("structure = replaceAll(structure, 'pay', 'ask')", structure);
  await update("run_key_rank = 0", moved);
  // What an erasure would leave, which keeps the record's hash.
  await sql(`INSERT INTO records SELECT * REPLACE (1 AS erased, '' AS content,
    lower(hex(SHA256(concat(witness, '\\n', records.content)))) AS witness) FROM records WHERE span_id = '${blanked.spanId}'`);
  await sql(
    `DELETE FROM records WHERE span_id IN ('${removed.spanId}', '${unlisted.spanId}') OR trace_id = '${gone.traceId}'`,
  );
  await sql(`ALTER TABLE seals UPDATE span_ids = arrayFilter(id -> id != '${unlisted.spanId}', span_ids),
    digests = arrayFilter((_, id) -> id != '${unlisted.spanId}', digests, span_ids) WHERE subject = '${unlisted.traceId}'`);
  await sql(
    `INSERT INTO records SELECT * REPLACE ('00000000000000ff' AS span_id, reverse(digest) AS digest) FROM records WHERE records.span_id = '${forged.spanId}'`,
  );
  await sql(`DELETE FROM trace_keys WHERE trace_id = '${hidden.traceId}'`);

  // The sealer comes back to the trace for a true record, and meets the false one.
  await server.sealed(payments(1, forged.traceId));
  await expect
    .poll(() => metric(server, 'headwater_sealing_total{result="refused-record"}'), PATIENTLY)
    .toBeGreaterThan(0);
  await sql(`ALTER TABLE seals UPDATE digests = arrayPushBack(digests, 'of a record to come')
    WHERE subject = '${hidden.traceId}'`);
  await sql(`INSERT INTO records SELECT * REPLACE (arrayJoin(['', unhex('ff')]) AS trace_id) FROM records
    WHERE span_id = '${hidden.spanId}'`);
  const result = await server.check();
  expect(result.problems.at(-1).message).toContain("2 records whose trace id is not");
  const named = result.problems.map(({ kind, traceId, spanId }) => `${kind} ${traceId} ${spanId}`);
  const of = (kind, ...spans) => spans.map(({ traceId, spanId }) => `${kind} ${traceId} ${spanId}`);
  expect(named.sort()).toEqual(
    [
      ...of("changed-record", content, structure, moved, blanked),
      ...of("removed-record", removed, { traceId: unlisted.traceId }, ...traces[6]),
      ...of("slipped-in-record", { ...forged, spanId: "00000000000000ff" }),
      ...of("hidden-trace", { traceId: hidden.traceId }),
      ...of("bad-seal", { traceId: hidden.traceId }),
      ...of("slipped-in-record", {}),
    ].sort(),
  );
  expect((await server.audit("check")).stdout).toMatch(/NOT intact: 13 problems/);
});

test("late records and redeliveries never alter a seal, and a seal that is changed or missing is named", async () => {
  const { sql, serve } = await newStore();
  const server = await serve();
  const traceId = newTraceId();
  const first = payments(2, traceId);
  await server.sealed(first);
  const before = await sql("SELECT * FROM seals ORDER BY sequence");
  await server.sealed([...first, ...payments(1, traceId)]);
  await sql("OPTIMIZE TABLE records FINAL");
  await server.sealed([...payments(1), ...payments(1), ...payments(1), ...payments(1)]);
  expect(await sql("SELECT * FROM seals WHERE sequence < 2 ORDER BY sequence")).toBe(before);
  const late = JSON.parse(await sql("SELECT statement FROM seals WHERE sequence = 2 FORMAT Raw"));
  expect(late).toMatchObject({ trace: traceId, part: 2, records: 1 });
  expect(await server.check()).toMatchObject({ intact: true, entries: 7 });

  await sql("DELETE FROM seals WHERE sequence IN (1, 6)");
  await sql(
    'ALTER TABLE seals UPDATE statement = replaceOne(statement, \'"time":"2\', \'"time":"1\') WHERE sequence = 4',
  );
  await sql(
    "INSERT INTO seals SELECT * REPLACE (50 AS sequence, 'access' AS subject) FROM seals WHERE seals.sequence = 3",
  );
  expect(kinds(await server.check())).toEqual([
    ["missing-seal", 1],
    ["bad-seal", 4],
    ["bad-seal", 50],
    ["missing-seal", 6],
  ]);
});

test("a checkpoint shows history that was cut off and rewritten by one who holds the secret", async () => {
  const { sql, serve, file } = await newStore();
  const honest = await serve();
  const [kept, awkward] = [payments(2), payments(2)];
  await honest.sealed(kept);
  await honest.sealed(awkward);
  expect((await honest.audit("checkpoint", "--out", file("checkpoint"))).status).toBe(0);
  await honest.sealed(payments(1));
  expect(await honest.check("--checkpoint", file("checkpoint"))).toMatchObject({ intact: true });
  await honest.kill();

  await sql(`DELETE FROM records WHERE trace_id != '${kept[0].traceId}'`);
  await sql("DELETE FROM seals WHERE sequence >= 2");
  const rogue = await serve();
  expect(kinds(await rogue.check("--checkpoint", file("checkpoint")))).toEqual([["missing-seal", 2]]);
  await rogue.sealed(payments(2, awkward[0].traceId));
  expect((await rogue.audit("check")).stdout).toMatch(/is intact[\s\S]*With no --checkpoint/);
  expect(kinds(await rogue.check("--checkpoint", file("checkpoint")))).toEqual([["rewritten-history", 2]]);

  writeFileSync(file("edited"), readFileSync(file("checkpoint"), "utf8").replace('size\\":3', 'size\\":2'));
  const refusal = await rogue.audit("check", "--checkpoint", file("edited"));
  expect(refusal).toMatchObject({ status: 2, stderr: expect.stringContaining("its signature does not fit") });
});

test("servers that seal at once share one log, through a new key from a new secret", async () => {
  const { serve } = await newStore();
  const old = await serve();
  await old.sealed(payments(1));
  const rotated = { HEADWATER_SIGNING_SECRETS: newSecret() };
  const servers = await Promise.all([serve(rotated), serve(rotated)]);
  const { stdout: key } = await servers[0].audit("rotate");
  const refusal = await old.audit("checkpoint");
  expect(refusal).toMatchObject({ status: 2, stderr: expect.stringContaining("HEADWATER_SIGNING_SECRETS") });

  const rotations = servers.flatMap((server) =>
    [1, 2, 3].map(() => server.json("/api/v1/audit/rotate", { method: "POST" })),
  );
  await Promise.all([...rotations, ...servers.map((server) => server.sealed([...payments(5), ...payments(5)]))]);
  const result = await servers[1].check();
  const handovers = result.keys.length - 1;
  expect(result).toMatchObject({ intact: true, entries: 2 + handovers * 3 + 4, records: { sealed: 21 } });
  // Two servers that rotate in the same millisecond make the same entries, which stand once.
  expect(handovers).toBeOneOf([4, 5, 6, 7]);
  expect(result.keys[1]).toBe(key.trim());
});

test("a log that was made under another secret is refused, and not added to", async () => {
  const [ours, theirs] = await Promise.all([newStore(), newStore()]);
  const [server, other] = await Promise.all([ours.serve(), theirs.serve()]);
  await Promise.all([server.sealed(payments(1)), other.sealed(payments(1))]);
  await server.kill();
  await ours.sql("TRUNCATE TABLE seals");
  await ours.sql(`INSERT INTO seals FORMAT JSONEachRow\n${await theirs.sql("SELECT * FROM seals FORMAT JSONEachRow")}`);
  await server.start();
  const { problems } = await server.check();
  expect(problems[0].message).toContain("the log was replaced");
  // Keys can still be revoked.
  const { id } = await server.json("/api/v1/keys", { method: "POST", body: '{ "name": "kim", "scope": "read" }' });
  expect((await server.json(`/api/v1/keys/${id}/revoke`, { method: "POST" })).revokedAt).not.toBeNull();
  expect(await ours.sql("SELECT count() FROM seals")).toBe("2");
});

test("an export takes a copied entry as one, and refuses a key that poses as the true key's forerunner", async () => {
  const { sql, serve } = await newStore();
  const server = await serve();
  const [first, second] = [payments(1), payments(1)];
  for (const spans of [first, second]) await server.sealed(spans);
  const bundle = ([{ traceId }]) => server.fetch(`/api/v1/runs/${traceId}/bundle`);
  await sql("INSERT INTO seals SELECT * FROM seals WHERE sequence = 2");
  expect((await bundle(second)).status).toBe(200);
  await sql("DELETE FROM seals WHERE sequence = 1");
  expect(await (await bundle(second)).json()).toMatchObject({
    status: 409,
    detail: expect.stringContaining("The audit log is not intact, so no bundle was made. Entry 1 is missing"),
  });

  const { project, time, key } = JSON.parse(await sql("SELECT statement FROM seals WHERE sequence = 0 FORMAT Raw"));
  const poser = signerOf(randomBytes(32));
  const rows = [poser.publicKey, key].map((next, sequence) => {
    const entry = { type: "headwater.key/1", project, time, sequence, previous: null, next, generation: 0 };
    return JSON.stringify({ project, subject: "keys", sequence, ...signStatement(poser, entry) });
  });
  await sql("DELETE FROM seals WHERE sequence < 2");
  await sql(`INSERT INTO seals FORMAT JSONEachRow\n${rows.join("\n")}`);
  expect((await bundle(second)).status).toBe(409);
});

test("retention trusts no changed date, and what an expiry that was cut short has left is sealed again", async () => {
  const { sql, serve } = await newStore();
  const first = await serve();
  const post = (server, path, body) =>
    server.json(`/api/v1/${path}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  const [spared, redated] = [payments(2), payments(2)];
  await first.sealed([...spared, ...redated]);
  await post(first, "retention", { contentDays: null, structureDays: 1 });
  await first.kill();
  const redate = (from, to) =>
    sql(`ALTER TABLE seals UPDATE statement = replaceOne(statement, '"time":"${from}', '"time":"${to}')
      WHERE subject = '${redated[0].traceId}'`);
  await redate(2, 1);
  await sql("INSERT INTO seal_progress VALUES (0, 18000000000000000000)");

  // The expiry is logged, and then fails before it deletes anything.
  await sql("ALTER TABLE sweeps ADD CONSTRAINT refuse CHECK done = 9");
  const later = { NODE_OPTIONS: "--import=data:text/javascript,Date.now=(now=>()=>now()+2e8)(Date.now)" };
  const second = await serve(later);
  const expired = () => sql("SELECT subject FROM seals WHERE statement LIKE '%headwater.expiry/1%'");
  await expect.poll(expired, PATIENTLY).toBe(spared[0].traceId);
  const bundle = async (server) => (await server.fetch(`/api/v1/runs/${spared[0].traceId}/bundle`)).status;
  expect(await bundle(second)).toBe(409);
  await post(second, "holds", { wholeProject: true, reason: "Case 1" });
  await second.kill();

  await sql("ALTER TABLE sweeps DROP CONSTRAINT refuse");
  await redate(1, 2);
  const third = await serve(later);
  await third.sealed(payments(1));
  expect(await third.check()).toMatchObject({ intact: true, records: { sealed: 5 } });
  expect(await bundle(third)).toBe(200);
});
