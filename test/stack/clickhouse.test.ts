import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { InputError } from "@headwater/model";
import { openDatabase, openRemoteEngine, StoreBusyError } from "@headwater/store";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { newDatabase } from "../../store/src/testing/temporary-store.ts";
import { blocksFor } from "../docs/pages.ts";
import { startService } from "../support/service.ts";
import { otlpRequest, otlpSpan, sendSpans } from "../support/spans.ts";
import { makeCertificate } from "./certificates.mjs";
import { startClickHouse } from "./clickhouse.mjs";
import { freePort } from "./daemon.mjs";

const PASSWORD = "pässword: 日本";
const [{ text: statements }] = blocksFor("docs/operations.md", "test/stack/clickhouse.test.ts");
const GRANTS = statements.replace("ON headwater.", "ON granted.").match(/^GRANT .*(?= TO )/gm);
let clickhouse: Awaited<ReturnType<typeof startClickHouse>>;

beforeAll(async () => {
  const users = `<clerk><password>${PASSWORD}</password><grants>${GRANTS.map((grant) => `<query>${grant}</query>`).join("")}</grants></clerk>`;
  clickhouse = await startClickHouse({ users });
});
afterAll(() => clickhouse.stop());

const options = (rest = {}) => ({ ...newDatabase(), url: clickhouse.url, ...rest });

async function listening(server, scheme = "http") {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `${scheme}://127.0.0.1:${server.address().port}`;
}

function forward(req, res) {
  const onward = request(clickhouse.url + req.url, { method: req.method, headers: req.headers });
  onward.on("response", (reply) => reply.pipe(res.writeHead(reply.statusCode, reply.headers)));
  req.pipe(onward);
}

async function refusal(rest) {
  const error = await openRemoteEngine(options(rest)).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.stack).not.toContain("pässword");
  return error.message;
}

// `clickhouse local` cannot serve HTTPS, so TLS ends at a proxy in front of it.
test("a user with a password and grants on one database gets in over TLS", async () => {
  const authority = makeCertificate(clickhouse.folder, "authority");
  const { key, cert } = makeCertificate(clickhouse.folder, "server", authority);
  const url = await listening(createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, forward), "https");
  const clerk = {
    url,
    ca: readFileSync(authority.cert, "utf8"),
    username: "clerk",
    password: PASSWORD,
    database: "granted",
  };
  expect(await refusal({ ...clerk, ca: undefined })).toContain("--clickhouse-ca");
  expect(await refusal({ ...clerk, password: "pässword" })).toContain("HEADWATER_CLICKHOUSE_PASSWORD");
  expect(await refusal(clerk)).toContain('the database "granted"');

  await fetch(clickhouse.url, { method: "POST", body: "CREATE DATABASE granted" });
  const flags = { url, ca: authority.cert, user: "clerk", database: "granted" };
  const args = Object.entries(flags).map(([name, value]) => `--clickhouse-${name}=${value}`);
  const service = await startService({ args, env: { HEADWATER_CLICKHOUSE_PASSWORD: PASSWORD } });
  onTestFinished(() => service.stop());
  const span = otlpSpan();
  await sendSpans(service, [span]);
  expect((await service.json(`/api/v1/runs/${span.traceId}/report`)).events).toHaveLength(1);
  const body = JSON.stringify({ run: span.traceId, confirm: true });
  expect(await service.json("/api/v1/erasures", { method: "POST", body })).toMatchObject({ done: true, content: 1 });
});

test("a start says what is wrong with the address", async () => {
  const at = (reply) => listening(createServer((_req, res) => reply(res)));
  expect(await refusal({ url: `http://127.0.0.1:${await freePort()}` })).toContain("ECONNREFUSED");
  for (const status of [200, 404]) {
    expect(await refusal({ url: await at((res) => res.writeHead(status).end("<html>")) })).toContain(
      "not from ClickHouse",
    );
  }
  const old = await at((res) => res.writeHead(200, { "X-ClickHouse-Query-Id": "1" }).end("24.12.1.5\n"));
  expect(await refusal({ url: old })).toContain("24.12.1.5 is too old");
  expect(await refusal({ cluster: "none" })).toContain('no cluster "none"');
});

test("a reply that stops or breaks off is an outage, and never a short answer", async () => {
  let handle = forward;
  const url = await listening(createServer((req, res) => handle(req, res)));
  const engine = await openRemoteEngine(options({ url, timeoutSeconds: 5 }));
  onTestFinished(() => engine.close());
  const begin = (res, then) => res.writeHead(200, { "X-ClickHouse-Query-Id": "1" }).write("{}\n", then);
  const faults = {
    silent: () => {},
    stalled: (res) => begin(res, () => {}),
    broken: (res) => begin(res, () => res.destroy()),
    gateway: (res) => res.writeHead(502).end("Bad gateway"),
  };
  handle = (req, res) => faults[new URL(req.url, url).searchParams.get("log_comment")](res);
  const errors = Object.keys(faults).flatMap((fault) => [
    engine.query("SELECT 1", {}, "JSONEachRow", { log_comment: fault }).catch((error) => error),
    engine.insert("records", Buffer.from("{}\n"), { log_comment: fault }).catch((error) => error),
  ]);
  for (const error of await Promise.all(errors)) expect(error).toBeInstanceOf(StoreBusyError);
  handle = forward;
  expect(`${await engine.query("SELECT 1", {}, "TabSeparatedRaw")}`).toBe("1\n");
});

test("an error in the middle of a streamed result is not taken for its end", async () => {
  const engine = await openRemoteEngine(options());
  onTestFinished(() => engine.close());
  let bytes = 0;
  const read = async () => {
    const sql = "SELECT number, throwIf(number = 500000) FROM numbers(600000)";
    for await (const chunk of engine.stream(sql, { max_block_size: 1000 })) bytes += chunk.length;
  };
  await expect(read()).rejects.toThrow("ClickHouse");
  expect(bytes).toBeGreaterThan(0);
});

test("several can make and migrate one database at the same moment", async () => {
  const shared = options({ database: 'odd "name\\' });
  const open = async () => openDatabase(await openRemoteEngine(shared), { secret: "for tests", shared: true });
  for (const database of await Promise.all(Array.from({ length: 6 }, open))) {
    await database.checkWritable();
    await database.close();
  }
});

test("while ClickHouse is away the reply is 503, and afterwards all is as it was", async () => {
  const service = await startService({ args: ["--clickhouse-url", clickhouse.url, "--max-list-wait-seconds", "3"] });
  onTestFinished(() => service.stop());
  const span = otlpSpan();
  await sendSpans(service, [span]);
  await clickhouse.kill();
  const report = `/api/v1/runs/${span.traceId}/report`;
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: otlpRequest([otlpSpan()]) };
  const reads = [report, "/api/v1/runs", "/api/v1/incidents", "/api/v1/scorecard", "/api/v1/steps.csv", "/readyz"];
  const writes = ["/v1/traces", "/api/v1/import?name=a.json"];
  for (const path of [...reads, ...writes]) {
    const { status, headers } = await service.fetch(path, writes.includes(path) ? post : {});
    expect([path, status, headers.has("retry-after")]).toEqual([path, 503, true]);
  }
  await clickhouse.start();
  expect((await service.json(report)).events).toHaveLength(1);
});

test("an import that is sent again after its insert's reply was lost is written and analysed", async () => {
  let inserts = 0;
  const forgetful = createServer((req, res) => {
    if (!decodeURIComponent(req.url).replaceAll("+", " ").includes("INSERT INTO records") || ++inserts > 1)
      return forward(req, res);
    const onward = request(clickhouse.url + req.url, { method: req.method, headers: req.headers });
    req.pipe(onward).on("response", (reply) => reply.resume().on("end", () => res.destroy()));
  });
  const args = ["--clickhouse-url", await listening(forgetful), "--clickhouse-database", newDatabase().database];
  const service = await startService({ args });
  onTestFinished(() => service.stop());
  const span = otlpSpan();
  await expect(service.importFile("one.json", otlpRequest([span]))).rejects.toThrow("gave 503");
  expect(await service.importFile("one.json", otlpRequest([span]))).toMatchObject({ newRecords: 0 });
  // On a cluster, the first may have reached only one replica.
  expect(inserts).toBe(2);
  expect((await service.json("/api/v1/runs")).runs.map(({ id }) => id)).toEqual([span.traceId]);
});
