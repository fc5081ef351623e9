// How long one broker of three holds Headwater up when it hangs or dies, under Kafka's default times.
// Usage: node bench/failover/main.mjs [path to headwater.js]
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { startClickHouse } from "../../test/stack/clickhouse.mjs";
import { DEFAULT_TIMES, startThreeBrokers } from "../../test/stack/kafka.mjs";
import { brokerThatIs, isDropped, PARTS, untilInSync } from "../../test/stack/kafka-parts.mjs";

const HEADWATER = process.argv[2] ?? fileURLToPath(new URL("../../dist/headwater.js", import.meta.url));
const PATIENCE_SECONDS = 45;
/** Enough to reach every partition. */
const RUNS = 48;

const hex = (bytes) => randomBytes(bytes).toString("hex");
const [kafka, clickhouse] = await Promise.all([startThreeBrokers(DEFAULT_TIMES), startClickHouse()]);
const env = {
  HEADWATER_SECRET: hex(32),
  HEADWATER_KAFKA_BROKERS: kafka.brokers,
  HEADWATER_CLICKHOUSE_URL: clickhouse.url,
};
const children = [];

async function serve(roles) {
  const args = [HEADWATER, "serve", "--port=0", `--roles=${roles}`, `--data=${clickhouse.folder}/headwater`];
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "ignore"] });
  children.push(child);
  const [said] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  return { child, url: /ready at (http:\S+\d)/.exec(said)?.[1] };
}

/** The seconds from `since` until `isDone`, which is asked again 0.2 s after each no. */
async function secondsUntil(isDone, since) {
  const seconds = () => (performance.now() - since) / 1000;
  while (!(await isDone().catch(() => false))) {
    if (seconds() > PATIENCE_SECONDS) return `over ${PATIENCE_SECONDS}`;
    await sleep(200);
  }
  return +seconds().toFixed(1);
}

async function timeRequest(url) {
  const [since, service, now] = [performance.now(), hex(8), `${Date.now()}000000`];
  const span = () => ({ traceId: hex(16), spanId: hex(8), name: "step", startTimeUnixNano: now, endTimeUnixNano: now });
  const resource = { attributes: [{ key: "service.name", value: { stringValue: service } }] };
  const spans = Array.from({ length: RUNS }, span);
  const body = JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ spans }] }] });
  const post = { method: "POST", headers: { "content-type": "application/json" }, body };
  const listed = async () => (await (await fetch(`${url}/api/v1/runs?limit=100&service=${service}`)).json()).runs;
  return {
    "acknowledged, s": await secondsUntil(async () => (await fetch(`${url}/v1/traces`, post)).ok, since),
    "listed, s": await secondsUntil(async () => (await listed()).length === RUNS, since),
  };
}

async function timeStart() {
  return secondsUntil(async () => {
    const { child, url } = await serve("collector");
    return (await fetch(`${url}/readyz`).finally(() => child.kill("SIGKILL"))).ok;
  }, performance.now());
}

try {
  const { url } = await serve("collector,api");
  await Promise.all([serve("writer,analyzer"), serve("writer,analyzer")]);
  for (const fault of ["hangs", "dies"]) {
    for (const part of PARTS) {
      await untilInSync(kafka, "headwater");
      await timeRequest(url);
      const broker = await brokerThatIs(part, kafka, "headwater");
      broker.signal(fault === "hangs" ? "SIGSTOP" : "SIGKILL");
      const [dropped, times, started] = await Promise.all([
        secondsUntil(() => isDropped(broker, kafka), performance.now()),
        timeRequest(url),
        part === PARTS[0] ? timeStart() : undefined,
      ]);
      const load = +loadavg()[0].toFixed(1);
      const figures = { "dropped by Kafka, s": dropped, ...times, "a new collector is ready, s": started, load };
      console.log(`The ${part} ${fault}:`, JSON.stringify(figures));
      await (fault === "hangs" ? broker.signal("SIGCONT") : broker.kill().then(broker.start));
    }
  }
} finally {
  for (const child of children) child.kill("SIGKILL");
  await Promise.all([kafka.stop(), clickhouse.stop()]);
}
