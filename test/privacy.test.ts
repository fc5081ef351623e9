import { once } from "node:events";
import { readdirSync, truncateSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openEmbeddedEngine } from "../store/src/index.ts";
import { filesHolding, newMarker, tablesHolding } from "./support/on-disk.ts";
import { newDataDir, runHeadwater, startService } from "./support/service.ts";
import { otlpRequest, otlpSpan, refundRun, sendSpans, toolSpan } from "./support/spans.ts";

const SOON = { timeout: 60_000 };
const env = {};
let service: Awaited<ReturnType<typeof startService>>;
/** It refuses every alert, so that they stay pending. */
const webhook = createServer((_req, res) => res.writeHead(503, { "retry-after": "600" }).end());

beforeAll(async () => {
  await once(webhook.listen(0, "127.0.0.1"), "listening");
  const dataDir = newDataDir();
  const [alerts, redaction] = ["alerts.yaml", "redaction.yaml"].map((name) => join(dataDir, name));
  writeFileSync(redaction, "enable: [email]");
  writeFileSync(alerts, `- { name: pager, on: finding, webhook: "http://127.0.0.1:${webhook.address().port}" }`);
  await runHeadwater(["keys", "create", "made offline", "--scope", "read", "--data", dataDir]);
  service = await startService({ dataDir, env, args: ["--alerts", alerts, "--redaction", redaction] });
});
afterAll(async () => {
  await service.stop();
  webhook.close().closeAllConnections();
});

const cli = (...args) => runHeadwater([...args, "--url", service.url]);
const post = (path, body = {}) => service.json(`/api/v1/${path}`, { method: "POST", body: JSON.stringify(body) });
const report = (run) => service.json(`/api/v1/runs/${run}/report`);
const listed = async () => (await service.json("/api/v1/runs")).runs.map(({ id }) => id).sort();
const onDisk = (text) => filesHolding(service.dataDir, text);
const allSealed = () =>
  expect.poll(async () => (await service.json("/api/v1/audit/records")).counts.unsealed, SOON).toBe(0);
const problems = async () => JSON.parse((await cli("audit", "check", "--json")).stdout).problems;

/** A payment is made twice, which is a finding, and then the run fails. */
function payingRun(runId, payee, tool = "send_payment") {
  const root = otlpSpan({ seconds: 9, attributes: { "headwater.kind": "run", "headwater.run.id": runId } });
  const under = (at, rest = {}) => ({ traceId: root.traceId, parentSpanId: root.spanId, at, ...rest });
  return [
    root,
    toolSpan("get_policy", { topic: "limits" }, { days: 30 }, under(1)),
    ...[2, 4].map((at) => toolSpan(tool, { payee }, "paid", under(at))),
    toolSpan("send_receipt", {}, "", under(6, { status: { code: 2, message: `No address for ${payee}.` } })),
  ];
}

async function withStore(use) {
  await service.kill();
  const engine = await openEmbeddedEngine(service.dataDir);
  try {
    await use(async (sql) => new TextDecoder().decode(await engine.query(sql, {}, "TabSeparatedRaw")), engine);
  } finally {
    await engine.close();
  }
  await service.start();
}

const [payee, person, kept] = [newMarker(), newMarker(), newMarker()];

test("a run's content leaves the disk, and does not come back when it is sent again", async () => {
  const spans = payingRun("paying", payee);
  await sendSpans(service, [...spans, ...payingRun("bystander", kept)]);
  expect(JSON.stringify(await report("paying"))).toContain(payee);
  await listed();
  await allSealed();

  expect((await cli("erase", "paying")).stdout).toContain("This would erase the content of 5 records, in 1 run.");
  expect(onDisk(payee).length).toBeGreaterThanOrEqual(3);
  expect((await cli("erase", "paying", "--reason", "Ticket 12", "--yes")).stdout).toContain("It is off the disk.");
  expect(onDisk(payee)).toEqual([]);

  await sendSpans(service, spans);
  expect((await service.importFile("again.json", otlpRequest(spans))).newRecords).toBe(0);
  expect(onDisk(payee)).toEqual([]);
  const erased = await report("paying");
  expect(JSON.stringify(erased)).not.toContain(payee);
  expect(erased.events).toHaveLength(spans.length);
  expect(erased.gaps[0].message).toMatch(/^The content of this run was erased at .+ by loopback. Reason: Ticket 12$/);
  expect(await listed()).toEqual(["bystander", "paying"]);
  expect(JSON.stringify(await report("bystander"))).toContain(kept);
});

test("a subject goes from content, structure, run ids, tokens and pending alerts, unless a hold stops it", async () => {
  const email = `${person}@example.com`;
  const escaped = [...person].map((letter) => `\\u00${letter.toUpperCase().charCodeAt(0).toString(16)}`).join("");
  const keyed = payingRun(`chat-with-${person}`, "someone");
  await sendSpans(service, [
    ...keyed,
    ...payingRun("named", "someone", `send_to_${person.toUpperCase()}`),
    ...payingRun("emailed", email),
    toolSpan("get_user", {}, `{"name":"${escaped}"}`, { attributes: { "headwater.run.id": "escaped" } }),
  ]);
  await listed();
  const [token] = /redacted_\w+/.exec(JSON.stringify(await report("emailed")).toLowerCase());
  const spellings = [person, token, JSON.stringify(escaped).slice(1, -1)];
  for (const text of spellings) expect(onDisk(text)).not.toEqual([]);
  await withStore(async (sql) =>
    expect(await tablesHolding(sql, person)).toEqual(["alerts", "records", "runs", "steps", "trace_keys"]),
  );

  const { stdout } = await cli("holds", "place", "named", "--reason", "Case 114", "--json");
  const hold = JSON.parse(stdout).id;
  const refused = await cli("erase", "--subject", person, "--yes");
  expect(refused).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`run named is under legal hold ${hold}`),
  });
  await post(`holds/${hold}/release`);

  const erasures = await Promise.all([person, email].map((subject) => post("erasures", { subject, confirm: true })));
  expect(erasures).toMatchObject([
    { runIds: [`chat-with-${person}`, "escaped", "named"], content: 1, everything: 3 },
    { runIds: ["emailed"], content: 3, everything: 0 },
  ]);
  await sendSpans(service, keyed);
  for (const text of spellings) expect(onDisk(text)).toEqual([]);
  expect(await listed()).toEqual([keyed[0].traceId, "bystander", "emailed", "escaped", "named", "paying"].sort());
  expect(JSON.stringify(await report("named"))).toContain("limits");
  expect(service.stderr()).not.toContain(person);

  await allSealed();
  expect(await problems()).toEqual([]);
  await withStore(async (sql) => {
    for (const text of [payee, person, token]) expect(await tablesHolding(sql, text)).toEqual([]);
    expect(await tablesHolding(sql, kept)).toContain("records");
  });
});

test("the preview shows what matched and what did not, and the erasure lists what is tied to the subject", async () => {
  const [name, userId] = [newMarker(), `u-${newMarker()}`];
  const inRun = (id) => ({ attributes: { "headwater.run.id": id } });
  await sendSpans(service, [
    toolSpan("get_user", { login: name }, { user_id: userId, phone: "+44 20 7946 0958" }, inRun("whole")),
    toolSpan("get_orders", { user: userId }, [], inRun("whole")),
    toolSpan("get_user", { login: `joa${name}` }, {}, inRun("longer")),
  ]);
  const preview = await post("erasures", { subject: name });
  const rest = {
    runIds: ["whole"],
    content: 1,
    passedOver: [{ value: `joa${name}`, records: 1 }],
    tied: [{ kind: "id", value: userId, records: 1, inferred: true }],
  };
  const where = "attribute gen_ai.tool.call.arguments";
  expect(preview).toMatchObject({ ...rest, matches: [{ runId: "whole", where, words: `{"login":"${name}"}` }] });
  expect((await cli("erase", "--subject", name)).stdout).toContain(
    `  whole: execute_tool get_user, ${where}\n    {"login":"${name}"}`,
  );
  const { stdout } = await cli("erase", "--subject", name, "--yes");
  expect(stdout).toContain(`(inferred), and still in the store\n  id ${userId}, in 1 record\n`);
  expect(JSON.stringify(await report("longer"))).toContain(`joa${name}`);

  for (const subject of [userId, `joa${name}`]) await post("erasures", { subject, confirm: true });
  for (const text of [name, userId]) {
    expect(onDisk(text)).toEqual([]);
    expect(service.stderr()).not.toContain(text);
  }
});

test("a sender's word of an erasure is labelled as that, and is erased like anything else", async () => {
  const marker = newMarker();
  const messages = async (run) => (await report(run)).gaps.map(({ message }) => message);
  const exported = async (run) => (await service.fetch(`/api/v1/runs/${run}/export/otlp`)).text();
  const send = async (text) => {
    for (const signal of ["traces", "logs"])
      await service.json(`/v1/${signal}`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: text,
      });
  };
  const spans = payingRun("genuine", "someone");
  await sendSpans(service, spans);

  for (const everything of [false, true]) {
    await post("erasures", { run: "genuine", everything, reason: "Ticket 14", confirm: true });
    const [before, text] = [await messages("genuine"), await exported("genuine")];
    if (everything) expect(before).toContain("Erasure left only the ids of 5 records.");
    await send(text);
    expect(await messages("genuine")).toEqual(before);

    const traceId = (everything ? "a" : "b").repeat(32);
    const moved = text.replaceAll(spans[0].traceId, traceId).replaceAll("genuine", traceId);
    await send(everything ? moved.replaceAll("Ticket 14", marker) : moved);
    const feigned = (await report(traceId)).gaps.filter(({ kind }) => kind === "content-erased");
    expect(feigned.length).toBeGreaterThanOrEqual(2);
    for (const { message } of feigned) expect(message).toMatch(/^By a sender's word alone/);
  }
  expect(onDisk(marker)).not.toEqual([]);
  await post("erasures", { run: "a".repeat(32), everything: true, confirm: true });
  expect(onDisk(marker)).toEqual([]);
  await allSealed();
  expect(await problems()).toEqual([]);
});

test("a checkpoint does not replace an earlier one", async () => {
  const file = join(newDataDir(), "march.json");
  expect((await cli("audit", "checkpoint", "--out", file)).status).toBe(0);
  expect(await cli("audit", "checkpoint", "--out", file)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("exists"),
  });
});

test.each([
  [{ subject: "kim" }, "would match too much"],
  [{ subject: "Kim Lee", reason: "KIM LEE asked" }, "must not mention the subject"],
  [{ subject: "Kim Lee", run: "paying" }, "Give a run or a subject"],
])("an erasure of %o is refused", (request, cause) =>
  expect(post("erasures", { ...request, confirm: true })).rejects.toThrow(cause),
);

test("retention takes content and then structure, and spares a held run that has changed its id", async () => {
  const secret = newMarker();
  const [root, ...steps] = refundRun("renamed");
  const old = payingRun(`old-${secret}`, "someone");
  await sendSpans(service, [...steps.slice(0, 2), ...old]);
  await post("holds", { run: "session of renamed", reason: "Case 115" });
  await sendSpans(service, [root]);
  expect(await cli("retention", "--structure-days", "1")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--yes"),
  });
  expect(await service.json("/api/v1/retention")).toEqual({ contentDays: null, structureDays: null });
  expect((await cli("retention", "--content-days", "2", "--structure-days", "5", "--yes")).stdout).toContain(
    "for 2 days, and structure for 5",
  );
  await allSealed();

  async function daysLater(days) {
    await service.kill();
    env.NODE_OPTIONS = `--import=data:text/javascript,Date.now=(now=>()=>now()+${days * 86_400_000})(Date.now)`;
    await service.start();
  }
  expect(onDisk(kept)).not.toEqual([]);
  await daysLater(3);
  await expect.poll(() => onDisk(kept), SOON).toEqual([]);
  expect((await report("bystander")).events).toHaveLength(5);
  expect(onDisk(secret)).not.toEqual([]);

  await daysLater(6);
  await expect.poll(() => onDisk(secret), SOON).toEqual([]);
  await expect.poll(listed, SOON).toEqual(["renamed"]);
  expect(JSON.stringify(await report("renamed"))).toContain("CUS-90417");
  // What is sent again after its expiry is sealed anew.
  await sendSpans(service, old);
  await allSealed();
  expect(await problems()).toEqual([]);
});

test("the access log says who exported, erased and changed what", async () => {
  await service.fetch("/api/v1/steps.csv?text=find_order");
  await service.fetch("/api/v1/runs/renamed/slice/mermaid");
  const { id, key } = await post("keys", { name: "kim", scope: "admin" });
  await service.fetch("/api/v1/audit/rotate", { method: "POST", headers: { authorization: `Bearer ${key}` } });
  await post(`keys/${id}/revoke`);

  const { entries, unsound } = await service.json("/api/v1/audit/access");
  expect([...new Set(entries.toReversed().map(({ action, by }) => `${action} by ${by}`))]).toEqual([
    "key.create by operator",
    ...["erasure.begin", "erasure.finish", "hold.place", "hold.release", "export", "retention.set"].map(
      (it) => `${it} by loopback`,
    ),
    "expiry.content by retention",
    "expiry.structure by retention",
    ...["export.steps", "export.slice", "key.create"].map((action) => `${action} by loopback`),
    `signing-key.rotate by key ${id} (kim)`,
    "key.revoke by loopback",
  ]);
  expect(unsound).toEqual([]);
  expect(JSON.stringify(entries)).not.toMatch(/renamed|paying|find_order/);
  await post("holds", { wholeProject: true, reason: "Case 116" });
  await post("retention", { contentDays: 30, structureDays: null });
  const { stdout } = await cli("audit", "access");
  expect(stdout).toContain('the whole project, reason "Case 116"');
  expect(stdout).toContain("content is kept for 30 days, structure is kept for ever");
  expect(stdout).not.toMatch(/null|mac |runToken/);
  expect((await cli("audit", "access", "--limit", "1")).stdout).toMatch(
    /^\d+ {2}\S+ {2}retention.set {2}by loopback\n/,
  );
});

test("a store with a damaged part is not called intact, nor an erasure in it complete", async () => {
  for (const { id } of (await service.json("/api/v1/holds")).holds) await post(`holds/${id}/release`);
  await service.kill("SIGTERM");
  // No seal covers this table, so no record is missed.
  const table = join(service.dataDir, "clickhouse", "data", "headwater", "alert_watches");
  const part = readdirSync(table).find((name) => name.startsWith("all_"));
  truncateSync(join(table, part, "data.bin"), 3);
  await service.start();

  const { status, stdout } = await cli("audit", "check", "--json");
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { intact: false, problems: [{ kind: "damaged-store" }] }]);
  const erasure = await cli("erase", "renamed", "--yes");
  expect(erasure.stdout).toContain("The store has set aside 1 damaged part");
  expect(erasure.stdout).not.toContain("off the disk");
});
