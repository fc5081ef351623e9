// No container runs here. The roles run as plain processes, with the commands and variables that the files give them.
import { randomBytes } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { ROOT } from "../support/process.ts";
import { launch } from "../support/service.ts";
import { otlpRequest, refundRun } from "../support/spans.ts";
import { startClickHouse } from "./clickhouse.mjs";
import { freePort, temporaryFolder } from "./daemon.mjs";
import { PATIENTLY } from "./deployment.ts";
import { startKafka } from "./kafka.mjs";
import { image, output, renderers, swapped } from "./manifests.ts";

const folder = temporaryFolder("deploy");
const render = renderers(folder);
const [secret, adminKey, password] = [1, 2, 3].map(() => randomBytes(32).toString("hex"));
const secrets = { HEADWATER_SECRET: secret, HEADWATER_ADMIN_KEY: adminKey, CLICKHOUSE_PASSWORD: password };
const DRAIN_SECONDS = 20;
let services: Awaited<ReturnType<typeof render.compose>>;
let kafka: Awaited<ReturnType<typeof startKafka>>;
let clickhouse: Awaited<ReturnType<typeof startClickHouse>>;
let addresses = {};

/** The two servers have the compose file's settings too. */
beforeAll(async () => {
  ({ services } = await render.compose(secrets));
  const [broker, controller, http] = [await freePort(), await freePort(), await freePort()];
  addresses = {
    "kafka:9092": `127.0.0.1:${broker}`,
    "clickhouse:8123": `127.0.0.1:${http}`,
    "0.0.0.0": "127.0.0.1",
    ":9092": `:${broker}`,
    "/9092": `/${broker}`,
    ":9093": `:${controller}`,
    ":8123": `:${http}`,
  };
  const brokerVariables = swapped(services.kafka.environment, { ...addresses, "/var/lib/kafka": folder });
  const property = (variable) => variable.slice("KAFKA_".length).toLowerCase().replaceAll("_", ".");
  const settings = Object.fromEntries(Object.entries(brokerVariables).map(([name, text]) => [property(name), text]));

  const data = join(folder, "clickhouse");
  mkdirSync(join(data, "config.d"), { recursive: true });
  copyFileSync(services.clickhouse.volumes.find(({ type }) => type === "bind").source, join(data, "config.d/logs.xml"));
  const config = ["query", "part", "error", "text", "metric"].map(
    (log) => `<${log}_log><table>${log}_log</table></${log}_log>`,
  );
  const { CLICKHOUSE_USER: user, CLICKHOUSE_PASSWORD } = services.clickhouse.environment;
  const users = `<${user}><password>${CLICKHOUSE_PASSWORD}</password></${user}>`;
  [kafka, clickhouse] = await Promise.all([
    startKafka({ port: broker, settings }),
    startClickHouse({ port: http, folder: data, config: config.join(""), users }),
  ]);
});

afterAll(async () => {
  await Promise.all([kafka?.stop(), clickhouse?.stop()]);
  rmSync(folder, { recursive: true });
});

/** The variables that `serve` lists, or that its code reads by name. */
async function knownVariables() {
  const dist = join(ROOT, "dist");
  const files = ["headwater.js", ...readdirSync(join(dist, "chunks")).map((name) => `chunks/${name}`)];
  const code = files.map((file) => readFileSync(join(dist, file), "utf8")).join("");
  const { stdout } = await launch(["serve", "--help"], {}).ended;
  return [
    ...stdout.match(/HEADWATER_\w+/g),
    ...code.match(/(?<=process\.env\.)HEADWATER_\w+|HEADWATER_\w+(?=: \w+.* = process\.env;)/g),
  ];
}

/** Starts them all at once, as an orchestrator does. Each has ports of its own in the place of a network. */
async function startContainers(containers) {
  const known = await knownVariables();
  const starting = containers.map(async ({ args, env: own, ...rest }) => {
    const [port, grpcPort] = [await freePort(), await freePort()];
    const swaps = { ...addresses, "/data": join(folder, "unused") };
    const env = { ...swapped({ ...image.env, ...own }, swaps), HEADWATER_PORT: port, HEADWATER_GRPC_PORT: grpcPort };
    expect(Object.keys(env).filter((name) => !known.includes(name))).toEqual([]);
    const { child, output, ended } = launch(args, env);
    onTestFinished(() => void child.kill("SIGKILL"));
    await expect.poll(() => child.exitCode !== null || output.stdout.includes("ready at"), PATIENTLY).toBe(true);
    expect(child.exitCode, output.stderr).toBe(null);
    const stop = () => child.kill("SIGTERM") && ended;
    return { ...rest, env, port, url: `http://127.0.0.1:${port}`, stop };
  });
  return Promise.all(starting);
}

async function expectRunExplained(collector, api, id) {
  const headers = { "content-type": "application/json", authorization: `Bearer ${adminKey}` };
  const request = { method: "POST", body: otlpRequest(refundRun(id)) };
  expect((await fetch(`${collector.url}/v1/traces`, request)).status).toBe(401);
  expect((await fetch(`${collector.url}/v1/traces`, { ...request, headers })).status).toBe(200);
  const read = async (path) => (await fetch(`${api.url}/api/v1/${path}`, { headers })).json();
  await expect.poll(async () => (await read("runs")).runs, PATIENTLY).toMatchObject([{ id, status: "failed" }]);
  expect((await read(`runs/${id}/report`)).run).toMatchObject({ id, status: "failed" });
  expect((await fetch(`${api.url}/api/v1/runs`)).status).toBe(401);
}

test("the compose file's roles explain a run, pass their health checks, and stop when told", async () => {
  const roles = Object.values(services).filter(({ build }) => build);
  const running = await startContainers(roles.map((role) => ({ ...role, args: role.command, env: role.environment })));
  const front = running.find(({ ports }) => ports);
  await expectRunExplained(front, front, "composed");

  const check = ({ healthcheck, port }) => output(swapped(healthcheck.test.slice(1), { ...addresses, 4318: port }));
  const checkImage = () => output(image.healthCheck, front.env);
  await Promise.all([...[...running, services.kafka, services.clickhouse].map(check), checkImage()]);
  for (const role of running) expect(Number.parseInt(role.stop_grace_period, 10)).toBeGreaterThan(DRAIN_SECONDS);
  for (const { status } of await Promise.all(running.map(({ stop }) => stop()))) expect(status).toBe(0);
  await Promise.all([check(front), checkImage()].map((failing) => expect(failing).rejects.toMatchObject({ code: 1 })));
});

test("the compose file has no default secret, publishes only on loopback, and names the versions that run here", async () => {
  for (const name of Object.keys(secrets))
    await expect(render.compose({ ...secrets, [name]: "" })).rejects.toThrow(name);
  const published = Object.values(services).flatMap(({ ports = [] }) => ports.map(({ host_ip }) => host_ip));
  expect(published).toEqual(["127.0.0.1", "127.0.0.1"]);
  const tagOf = (service) => service.image.split(":")[1];
  expect(readFileSync(join(ROOT, "test/stack/pom.xml"), "utf8")).toContain(`>${tagOf(services.kafka)}<`);
  expect((await sql("SELECT version()")).split(".", 2).join(".")).toBe(tagOf(services.clickhouse));
});

const sql = async (body) => (await fetch(clickhouse.url, { method: "POST", body })).text();

test("ClickHouse keeps three of its own logs, for three days", async () => {
  await sql("SYSTEM FLUSH LOGS");
  const logs = await sql(`SELECT name, extract(engine_full, 'toIntervalDay.(\\\\d+)') FROM system.tables
    WHERE database = 'system' AND name LIKE '%_log' ORDER BY name`);
  expect(logs).toBe("error_log\t3\npart_log\t3\nquery_log\t3\n");
});

test("the chart's roles explain a run through its ingress and services, and pass their probes", async () => {
  const values = [
    "image.repository=headwater,secretName=ours,filesSecretName=files",
    "kafkaBrokers=kafka:9092,clickhouseUrl=http://clickhouse:8123",
    "settings.HEADWATER_CLICKHOUSE_USER=headwater,settings.HEADWATER_CLICKHOUSE_DATABASE=chart",
    "settings.HEADWATER_KAFKA_PREFIX=chart",
    "ingress.enabled=true,ingress.host=headwater.example,ingress.tlsSecretName=certificate",
  ].flatMap((some) => ["--set", some]);
  await render.helm("lint", "--strict", "deploy/helm", ...values);
  await expect(render.chart([])).rejects.toThrow(/Set \w+/);
  const objects = await render.chart(values);
  const all = (kind) => objects.filter((object) => object.kind === kind);

  const stored = { HEADWATER_SECRET: secret, HEADWATER_ADMIN_KEY: adminKey, HEADWATER_CLICKHOUSE_PASSWORD: password };
  const pods = await startContainers(
    all("Deployment").map(({ spec: { template: pod } }) => {
      const [container] = pod.spec.containers;
      const env = container.env.map(({ name, value, valueFrom }) => [
        name,
        value ?? stored[valueFrom.secretKeyRef.key],
      ]);
      return { ...pod, container, args: container.args, env: Object.fromEntries(env) };
    }),
  );
  const behind = (path) => {
    const { service } = all("Ingress")[0].spec.rules[0].http.paths.find((rule) => rule.path === path).backend;
    const { selector } = all("Service").find(({ metadata }) => metadata.name === service.name).spec;
    return pods.find(({ metadata }) => Object.entries(selector).every(([key, text]) => metadata.labels[key] === text));
  };
  await expectRunExplained(behind("/v1"), behind("/"), "charted");

  expect(pods).toHaveLength(4);
  for (const { url, metadata, spec, container } of pods) {
    const probes = ["startup", "liveness", "readiness"].map((name) => container[`${name}Probe`].httpGet.path);
    for (const path of [...probes, metadata.annotations["prometheus.io/path"]])
      expect((await fetch(url + path)).status, path).toBe(200);
    const pause = Number(container.lifecycle?.preStop.exec.command[1] ?? 0);
    expect(spec.terminationGracePeriodSeconds).toBeGreaterThan(pause + DRAIN_SECONDS);
  }
});
