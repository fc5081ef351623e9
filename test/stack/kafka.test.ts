import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { Consumer, Producer } from "@platformatic/kafka";
import { expect, onTestFinished, test } from "vitest";
import { SECRETS, TOKEN } from "../../collector/src/testing/secrets.ts";
import { bareCalls, refundChat } from "../support/bare-calls.ts";
import { makeKey, withKey } from "../support/keys.ts";
import { filesHolding, newMarker, tablesHolding } from "../support/on-disk.ts";
import { runHeadwater, startService } from "../support/service.ts";
import { newTraceId, otlpRequest, otlpSpan, refundRun, sendSpans, toolSpan } from "../support/spans.ts";
import { freePort } from "./daemon.mjs";
import { deployment, metric, PATIENTLY, useStack } from "./deployment.ts";

const stack = useStack();
const ALL = "collector,writer,analyzer,api";

const statuses = async (api) =>
  Object.fromEntries((await api.json("/api/v1/runs")).runs.map((run) => [run.id, run.status]));
const inRun = (id, rest = {}) => otlpSpan({ attributes: { "headwater.kind": "run", "headwater.run.id": id }, ...rest });

async function produce(topic, values, { headers = {}, compression = "none" } = {}) {
  const producer = new Producer({ clientId: "test", bootstrapBrokers: [stack.kafka.brokers], compression });
  const pairs = new Map(Object.entries(headers).map((pair) => pair.map((text) => Buffer.from(text))));
  await producer.send({ messages: values.map((value) => ({ topic, value: Buffer.from(value), headers: pairs })) });
  await producer.close();
}

async function webhook() {
  const bodies = [];
  const server = createServer(async (req, res) => {
    bodies.push(JSON.parse(Buffer.concat(await req.toArray()).toString()));
    res.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, bodies };
}

test("roles in separate processes share the work, and answer as one embedded process does", async () => {
  const hook = await webhook();
  const alerts = join(stack.kafka.folder, "alerts.yaml");
  writeFileSync(alerts, `- { name: pager, on: incident, webhook: "${hook.url}" }`);
  const headwater = deployment(stack, { HEADWATER_ALERTS: alerts });
  const api = await headwater.start("api");
  const [collector, embedded, ...workers] = await Promise.all([
    headwater.start("collector", { HEADWATER_PUBLIC_URL: api.url }),
    startService(),
    headwater.start("writer,analyzer"),
    headwater.start("writer,analyzer"),
  ]);
  onTestFinished(() => embedded.stop());
  expect((await api.fetch("/v1/traces", { method: "POST" })).status).toBe(404);
  expect((await (await collector.fetch("/api/v1/runs")).json()).detail).toContain("for the api role");
  expect((await collector.fetch("/runs/a%2Fb?event=1")).url).toBe(`${api.url}/runs/a%2Fb?event=1`);
  for (const service of [api, collector, ...workers]) expect((await service.fetch("/readyz")).status).toBe(200);

  // Fresh runs until both copies have joined their groups and had some.
  const runs = new Map();
  const shares = async () => {
    const id = `refund-${runs.size}`;
    runs.set(id, refundRun(id));
    // The roots hold the key, and come last.
    for (const span of runs.get(id).toReversed()) await sendSpans(collector, [span]);
    const names = ["headwater_written_records_total", 'headwater_analyses_total{result="ok"}'];
    return (await Promise.all(workers.flatMap((one) => names.map((name) => metric(one, name))))).every(Boolean);
  };
  await expect.poll(shares, PATIENTLY).toBe(true);
  const failed = Object.fromEntries([...runs.keys()].map((id) => [id, "failed"]));
  const listed = async () => (await api.json("/api/v1/runs?limit=500")).runs.map((run) => [run.id, run.status]);
  await expect.poll(async () => Object.fromEntries(await listed()), PATIENTLY).toEqual(failed);

  await sendSpans(embedded, runs.get("refund-0"));
  expect(await api.json("/api/v1/runs/refund-0/report")).toEqual(await embedded.json("/api/v1/runs/refund-0/report"));
  for (const topic of ["records", "runs"]) {
    const lag = `headwater_consumer_lag_messages{topic="${headwater.name}.${topic}"}`;
    await expect.poll(() => Promise.all(workers.map((one) => metric(one, lag))), PATIENTLY).toEqual([0, 0]);
  }

  // Calls with no root span are joined, though they come last first and go to different partitions.
  const calls = bareCalls(refundChat("A-1"));
  for (const call of calls.toReversed()) await sendSpans(collector, [call]);
  const joined = async () =>
    (await api.json("/api/v1/runs?limit=500")).runs.flatMap(({ id, counts }) => (runs.has(id) ? [] : [[id, counts]]));
  await expect.poll(joined, PATIENTLY).toMatchObject([[calls[0].traceId, { modelCalls: 5, effects: 1 }]]);

  // What the API writes itself reaches an analyzer too.
  await api.importFile("one.json", otlpRequest([inRun("imported")]));
  await expect.poll(async () => Object.fromEntries(await listed()), PATIENTLY).toHaveProperty("imported");
  await expect.poll(() => hook.bodies, PATIENTLY).toHaveLength(1);
  for (const service of [collector, ...workers]) expect((await service.kill("SIGTERM")).status).toBe(0);
  expect(hook.bodies).toHaveLength(1);
});

test("a request, and a span, larger than a Kafka record get through", async () => {
  const service = await deployment(stack).start(ALL);
  const traceId = newTraceId();
  const noise = (bytes) => randomBytes(bytes / 2).toString("hex");
  const huge = noise(5_000_000);
  const spans = [huge, ...Array.from({ length: 30 }, () => noise(100_000))].map((text, at) =>
    toolSpan("read", { at }, text, { traceId, at }),
  );
  await sendSpans(service, spans);
  const steps = async () => (await service.json("/api/v1/runs")).runs[0]?.counts.steps;
  await expect.poll(steps, PATIENTLY).toBe(31);
  expect((await service.json(`/api/v1/runs/${traceId}/events/1`)).output === huge).toBe(true);
});

test("a ClickHouse outage is waited out, and the collector goes on acknowledging", async () => {
  const headwater = deployment(stack);
  const service = await headwater.start(ALL);
  await stack.clickhouse.kill();
  await sendSpans(service, [inRun("during")]);
  const lag = () => metric(service, `headwater_consumer_lag_messages{topic="${headwater.name}.records"}`);
  await expect.poll(service.stderr, PATIENTLY).toContain("Writing records failed");
  expect(await lag()).toBe(1);

  await stack.clickhouse.start();
  await expect.poll(() => statuses(service), PATIENTLY).toEqual({ during: "completed" });
  await expect.poll(lag, PATIENTLY).toBe(0);
  expect(await headwater.run(["dead-letters"])).toMatchObject({ status: 0, stdout: "", stderr: "0 dead letters.\n" });
  const mistyped = await headwater.run(["dead-letters", "--kafka-prefix", "mistyped"]);
  expect(mistyped).toMatchObject({ status: 2, stderr: expect.stringContaining("no topic mistyped.dead-letters") });
});

test("others' OTLP goes to its topic's project, and what cannot be stored is kept for a replay", async () => {
  const [ours, theirs] = ["a", "b"].map((name) => `otlp-${name}-${randomBytes(4).toString("hex")}`);
  const headwater = deployment(stack, { HEADWATER_KAFKA_OTLP_TOPICS: `${ours},${theirs}=other` });
  const strict = await headwater.start(ALL, { HEADWATER_MAX_REQUEST_BYTES: "2000" });
  const large = otlpRequest([inRun("large", { name: "x".repeat(3000) })]);
  const mixed = otlpRequest([inRun("mixed"), inRun("bad", { traceId: "no" })]);
  await produce(ours, [otlpRequest([inRun("plain")]), "\x01 not OTLP", large, mixed], { compression: "snappy" });
  await produce(theirs, [otlpRequest([inRun("elsewhere")])], { headers: { "headwater-project": "default" } });
  const future = { "headwater-project": "default", "headwater-format": "records/99" };
  await produce(`${headwater.name}.records`, ["{}"], { headers: future });

  await expect.poll(() => statuses(strict), PATIENTLY).toEqual({ plain: "completed", mixed: "completed" });
  const elsewhere = () => headwater.sql("SELECT project FROM records WHERE run_key = 'elsewhere'");
  await expect.poll(elsewhere, PATIENTLY).toBe("other");
  await expect.poll(() => metric(strict, "headwater_dead_letters_total"), PATIENTLY).toBe(4);
  const reasons = async () => {
    const { stdout } = await headwater.run(["dead-letters", "--json"]);
    return stdout.split("\n").flatMap((line) => (line ? [JSON.parse(line).reason] : []));
  };
  const lasting = [/protobuf/, /The rest of it was stored.*traceId/, /format, "records\/99", is unknown/];
  const matching = (patterns) => expect.arrayContaining(patterns.map((pattern) => expect.stringMatching(pattern)));
  expect(await reasons()).toEqual(matching([...lasting, /--max-request-bytes/]));

  await strict.kill("SIGTERM");
  const relaxed = await headwater.start(ALL);
  expect((await headwater.run(["dead-letters", "--replay"])).stderr).toContain("4 dead letters replayed");
  await expect.poll(() => statuses(relaxed), PATIENTLY).toHaveProperty("large");
  await expect.poll(() => metric(relaxed, "headwater_dead_letters_total"), PATIENTLY).toBe(3);
  const left = await reasons();
  expect(left).toHaveLength(3);
  expect(left).toEqual(matching(lasting));
  expect((await headwater.run(["dead-letters", "--dismiss"])).stderr).toContain("3 dead letters dismissed");
  expect(await reasons()).toEqual([]);
});

test("secrets reach neither the store nor our own topic", async () => {
  const topic = `otlp-${randomBytes(4).toString("hex")}`;
  const headwater = deployment(stack, { HEADWATER_KAFKA_OTLP_TOPICS: topic });
  const service = await headwater.start(ALL);
  await produce(topic, [otlpRequest([inRun("theirs", { name: SECRETS.gitHub })])]);
  await sendSpans(service, [inRun("ours", { name: SECRETS.gitHub })]);
  await expect.poll(() => headwater.sql("SELECT uniqExact(run_key) FROM records"), PATIENTLY).toBe("2");

  const consumer = new Consumer({ clientId: "test", groupId: topic, bootstrapBrokers: [stack.kafka.brokers] });
  onTestFinished(() => consumer.close(true));
  const messages = await consumer.consume({ topics: [`${headwater.name}.records`], mode: "earliest" });
  const [{ value }] = await once(messages, "data");
  const rows = (await headwater.sql("SELECT structure, content FROM records")).split("\n");
  for (const text of [`${value}`, ...rows]) expect(text).not.toContain(SECRETS.gitHub);
  expect(new Set([`${value}`, ...rows].map((text) => text.match(TOKEN)[0])).size).toBe(1);
});

test("what one process erases leaves the server's disk, and another's writer does not bring it back", async () => {
  const topic = `otlp-${randomBytes(4).toString("hex")}`;
  const headwater = deployment(stack, { HEADWATER_KAFKA_OTLP_TOPICS: topic });
  const api = await headwater.start("api");
  const worker = await headwater.start("collector,writer,analyzer");
  const subject = newMarker();
  const spans = [toolSpan("greet", { name: subject }, "ok", { attributes: { "headwater.run.id": `chat-${subject}` } })];
  await sendSpans(worker, spans);
  await expect.poll(() => statuses(api), PATIENTLY).toHaveProperty(`chat-${subject}`);
  expect(await tablesHolding(headwater.sql, subject)).toEqual(["records", "runs", "steps", "trace_keys"]);
  expect(filesHolding(stack.clickhouse.folder, subject)).not.toEqual([]);

  expect((await runHeadwater(["erase", "--subject", subject, "--yes", "--url", api.url])).status).toBe(0);
  await sendSpans(worker, spans);
  await produce(topic, [otlpRequest(spans)]);
  await expect.poll(() => metric(worker, "headwater_written_records_total"), PATIENTLY).toBe(3);
  expect(await tablesHolding(headwater.sql, subject)).toEqual([]);
  expect(filesHolding(stack.clickhouse.folder, subject)).toEqual([]);
  await expect.poll(async () => Object.keys(await statuses(api)), PATIENTLY).toEqual([spans[0].traceId]);
  expect((await runHeadwater(["audit", "check", "--url", api.url])).status).toBe(0);
});

test("settings that cannot work are refused, with the cause", async () => {
  const headwater = deployment(stack);
  const serve = ["serve", "--port", "0", "--data", join(stack.kafka.folder, "unused")];
  const refused = (stderr) => ({ status: 2, stderr: expect.stringMatching(stderr) });
  expect(await runHeadwater([...serve, "--roles", "api"])).toMatchObject(refused(/need Kafka between them/));
  const nobody = { HEADWATER_KAFKA_BROKERS: `127.0.0.1:${await freePort()}` };
  expect(await headwater.run(serve, nobody)).toMatchObject(refused(/brokers at .* cannot be used .*ECONNREFUSED/));
  expect(await headwater.run(serve, { HEADWATER_SECRET: "x".repeat(32) })).toMatchObject(refused(/another secret/));
});

test("keys and sessions reach every process, and a collector keeps to its keys while ClickHouse is down", async () => {
  const headwater = deployment(stack, { HEADWATER_AUTH: "required", HEADWATER_LOG_LEVEL: "trace" });
  const writer = await headwater.start("writer,analyzer");
  const made = await headwater.run(["keys", "create", "first", "--scope", "admin", "--project", "shop"]);
  const admin = made.stdout.trim();
  const [api, other] = await Promise.all([headwater.start("api"), headwater.start("collector,api")]);
  const [kept, ended] = [await makeKey(api, admin, "ingest"), await makeKey(api, admin, "admin")];
  const signIn = async () =>
    (await withKey(api, ended.key).fetch("/api/ui/sign-in", { method: "POST" })).headers
      .get("set-cookie")
      .split(";")[0];
  const sessionOf = (cookie) => async () => (await other.fetch("/api/ui/session", { headers: { cookie } })).status;
  const [cookie, copied] = [await signIn(), await signIn()];
  const session = sessionOf(cookie);
  await expect.poll(sessionOf(copied), PATIENTLY).toBe(200);
  await api.fetch("/api/ui/sign-out", { method: "POST", headers: { cookie: copied } });
  await expect.poll(sessionOf(copied), PATIENTLY).toBe(401);
  expect(await session()).toBe(200);
  await withKey(api, admin).json(`/api/v1/keys/${ended.id}/revoke`, { method: "POST" });
  await expect.poll(session, PATIENTLY).toBe(401);

  await stack.clickhouse.kill();
  await expect.poll(other.stderr, PATIENTLY).toContain("The keys cannot be read");
  await sendSpans(withKey(other, kept.key), [inRun("during")]);
  await expect(sendSpans(withKey(other, ended.key), [inRun("revoked")])).rejects.toThrow("gave 401");
  expect((await (await api.fetch("/readyz")).json()).detail).toBe("Not ready. The server's log says why.");
  await stack.clickhouse.start();
  await expect.poll(() => statuses(withKey(api, admin)), PATIENTLY).toEqual({ during: "completed" });

  const wrong = { HEADWATER_CLICKHOUSE_USER: "nobody", HEADWATER_CLICKHOUSE_PASSWORD: "not-the-password" };
  const refused = await headwater.run(["keys", "list"], wrong);
  expect(refused.status).not.toBe(0);
  const logs = refused.stderr + [writer, api, other].map((service) => service.stderr()).join();
  for (const secret of [admin, kept.key, ended.key, cookie.split("=")[1], wrong.HEADWATER_CLICKHOUSE_PASSWORD])
    expect(logs).not.toContain(secret);
});
