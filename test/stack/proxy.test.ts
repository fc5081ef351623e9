// nginx ends a reply cleanly when the server behind it breaks one off.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { openDatabase, openRemoteEngine, StoreUnavailableError } from "@headwater/store";
import { afterAll, beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { SealLog } from "../../server/src/audit/seal-log.ts";
import { sealTraces } from "../../server/src/audit/seal-traces.ts";
import { span } from "../../store/src/testing/samples.ts";
import { newDatabase } from "../../store/src/testing/temporary-store.ts";
import { closedUrl, scratchFolder } from "../support/process.ts";
import { runHeadwater, startService } from "../support/service.ts";
import { newTraceId, sendSpans, toolSpan } from "../support/spans.ts";
import { startNginx } from "./nginx.mjs";

let nginx: Awaited<ReturnType<typeof startNginx>>;
/** Whether the reply to this statement loses its last line, as if ClickHouse had died. */
let isCut = (_sql) => false;
/** By table, the quorum that its last insert asked for. */
const quorums = {};

const cutter = createServer(async (req, res) => {
  const sent = Buffer.concat(await req.toArray());
  const asked = new URLSearchParams(req.url.split("?")[1]);
  const table = /^INSERT INTO (\w+)/.exec(asked.get("query") ?? `${sent.subarray(0, 99)}`)?.[1];
  if (table) quorums[table] = asked.get("insert_quorum");
  const onward = request(inject("clickhouse").url + req.url, { method: req.method, headers: req.headers }).end(sent);
  const [reply] = await once(onward, "response");
  const { "transfer-encoding": _, "content-length": __, ...headers } = reply.headers;
  res.writeHead(reply.statusCode, headers);
  const chunks = [];
  await reply.forEach((chunk) => void chunks.push(chunk)).catch(() => {});
  const body = Buffer.concat(chunks);
  res.end(isCut(`${sent}`) ? body.subarray(0, body.lastIndexOf("\n", body.lastIndexOf("\n") - 1) + 1) : body);
});

beforeAll(async () => {
  await once(cutter.listen(0, "127.0.0.1"), "listening");
  nginx = await startNginx(`http://127.0.0.1:${cutter.address().port}`);
});
afterAll(async () => {
  await nginx.stop();
  cutter.close().closeAllConnections();
});

function cutting(which) {
  isCut = which;
  onTestFinished(() => {
    isCut = () => false;
  });
}

async function behindNginx(url, options = {}) {
  const proxy = await startNginx(url, options);
  onTestFinished(() => proxy.stop());
  return proxy.url;
}

async function engineAt(url) {
  const engine = await openRemoteEngine({ ...newDatabase(), url });
  onTestFinished(() => engine.close());
  return engine;
}

async function serviceWithSteps(count) {
  const args = ["--clickhouse-url", nginx.url, "--clickhouse-database", newDatabase().database];
  const service = await startService({ args: [...args, "--auth", "off"] });
  onTestFinished(() => service.stop());
  const traceId = newTraceId();
  const spans = Array.from({ length: count }, (_, at) => toolSpan("read", { at }, "ok", { traceId, at }));
  await sendSpans(service, spans);
  await expect.poll(async () => (await service.json("/api/v1/steps")).total, { timeout: 60_000 }).toBe(count);
  return { service, args };
}

test("keys and the ends of sessions wait for no other replica, as other rows do", async () => {
  const engine = await engineAt(nginx.url);
  await openDatabase(engine, { secret: "for tests" });
  for (const table of ["api_keys", "ended_sessions"]) await engine.insert(table, Buffer.from('{"id":"a"}\n'));
  expect(quorums).toMatchObject({ api_keys: "0", ended_sessions: "0", migrations: "auto" });
});

test("an error in the middle of a streamed result is not taken for its end", async () => {
  const engine = await engineAt(await behindNginx(inject("clickhouse").url));
  const rowsOf = async (failingAt) => {
    const sql = `SELECT number, throwIf(number = ${failingAt}) AS failed FROM numbers(200000)`;
    const chunks = [];
    for await (const chunk of engine.stream(sql, { max_block_size: 1000 })) chunks.push(chunk);
    return `${Buffer.concat(chunks)}`.split("\n");
  };
  const rows = await rowsOf(-1);
  expect([rows.length, ...rows.slice(-2)]).toEqual([200_001, '{"number":"199999","failed":0}', ""]);
  await expect(rowsOf(190_000)).rejects.toThrow(StoreUnavailableError);
});

test.each(["JSONEachRow", "TabSeparatedRaw"])("a result in %s that lacks a row is an outage", async (format) => {
  const engine = await engineAt(nginx.url);
  const read = () => engine.query("SELECT number FROM numbers(3)", {}, format);
  expect(`${await read()}`.split("\n")).toHaveLength(4);
  cutting(() => true);
  await expect(read()).rejects.toThrow("broke off");
});

test("what a proxy finds too large goes in parts, and a record that cannot is refused as such, alone", async () => {
  const engine = await engineAt(await behindNginx(inject("clickhouse").url, { maxBodyBytes: 10_000 }));
  const store = (await openDatabase(engine, { secret: "for tests" })).project("default");
  const traceId = newTraceId();
  const small = Array.from({ length: 300 }, () => store.prepare(span({ traceId })));
  const large = store.prepare(span({ attributes: { text: "x".repeat(3_000_000) } }));
  // The second and third share an insert.
  const writes = await Promise.allSettled([small.slice(0, 1), [large], small.slice(1)].map(store.write));
  const refusal = { name: "TooLargeError", message: expect.stringMatching(/proxy.*HTTP 413/) };
  expect(writes).toMatchObject([{ status: "fulfilled" }, { reason: refusal }, { status: "fulfilled" }]);
  expect(await store.findTraces([traceId, large.trace_id])).toMatchObject([{ id: traceId, records: 300 }]);

  await sealTraces(store, new SealLog(store, []), [traceId]);
  const seals = await store.seals.filedUnder([traceId]);
  expect(seals.length).toBeGreaterThan(1);
  expect(seals.flatMap(({ digests }) => digests).sort()).toEqual(small.map(({ digest }) => digest).sort());
});

test("a proxy that cannot reach ClickHouse is an outage, with the proxy's status", async () => {
  await expect(engineAt(await behindNginx(await closedUrl()))).rejects.toThrow("502 Bad Gateway");
});

test("a backup that lacks a row fails, and leaves nothing that could be restored", async () => {
  const { service, args } = await serviceWithSteps(3);
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const backUp = (name) => runHeadwater(["backup", join(folder.path, name), "--data", service.dataDir, ...args]);
  expect(await backUp("whole")).toMatchObject({ status: 0, stdout: expect.stringContaining("3 records") });
  cutting((sql) => sql.includes("* FROM records"));
  expect(await backUp("cut")).toMatchObject({ status: 1, stderr: expect.stringContaining("broke off") });
  expect(existsSync(join(folder.path, "cut", "manifest.json"))).toBe(false);
});

test("nginx in front of a server on loopback does not let everyone in", async () => {
  const service = await startService();
  onTestFinished(() => service.stop());
  const reply = await fetch(`${await behindNginx(service.url)}/api/v1/runs`);
  expect([reply.status, (await reply.json()).detail]).toEqual([401, expect.stringContaining("Through a proxy")]);
});

test("a ledger whose second page cannot be read does not come as a whole file", async () => {
  const { service } = await serviceWithSteps(1001);
  const download = (url) => fetch(`${url}/api/v1/steps.csv`).then((reply) => (reply.ok ? reply.text() : reply.status));
  const proxied = await behindNginx(service.url);
  const whole = await download(service.url);
  expect([whole.trimEnd().split("\n").length, await download(proxied)]).toEqual([1002, whole]);
  cutting((sql) => sql.includes("details") && sql.includes("afterTime"));
  expect(await download(proxied)).toBe(503);
  await expect(download(service.url)).rejects.toThrow("terminated");
});
