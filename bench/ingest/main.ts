// What a span costs each role, to size a deployment by.
// Usage: npm run bench -- ingest [SPANS] [embedded|kafka] [SPANS_A_REQUEST] [SENDERS]
// It waits until every span is stored, analysed and sealed. Runs are short and the store is new, so it leaves out the
// cost of long runs and of merges in large tables.
import { readdirSync, statSync } from "node:fs";
import { availableParallelism, loadavg } from "node:os";
import { join } from "node:path";
import { SERVER_ROLES } from "@headwater/model";
import { allDone, sendAll, serve, startStack, withServer } from "../support/client.ts";
import { childNamed, cpuSecondsOf, peakMibOf, type Started } from "../support/processes.ts";
import { whole } from "../support/report.ts";
import { traffic } from "../support/traffic.ts";

const [size = "100000", only, ...shape] = process.argv.slice(2);
const [batch, senders] = shape.map(Number);
const { requests, runs, spans, bytes } = traffic(Number(size), undefined, batch);

async function measure(
  pids: Record<string, number>,
  urls: Record<"collector" | "analyzer" | "api", string>,
): Promise<void> {
  const before = Object.values(pids).map(cpuSecondsOf);
  const began = performance.now();
  const rate = (end: number): string => whole((1000 * spans) / (end - began));
  await sendAll(urls.collector, requests, senders);
  console.log(`  Acknowledged: ${rate(performance.now())} spans/s`);
  console.log(`  Stored, analysed and sealed: ${rate(await allDone(urls.api, urls.analyzer, runs))} spans/s`);
  for (const [at, [name, pid]] of Object.entries(pids).entries()) {
    const micros = (1e6 * (cpuSecondsOf(pid) - before[at])) / spans;
    console.log(`  ${name}: ${whole(micros)} µs of CPU a span, ${whole(peakMibOf(pid))} MiB at the peak`);
  }
}

const embedded = (): Promise<void> =>
  withServer((url, pid) => measure({ "all roles": pid }, { collector: url, analyzer: url, api: url }));

async function throughKafka(): Promise<void> {
  const stack = await startStack();
  const servers: Started[] = [];
  try {
    for (const role of SERVER_ROLES) servers.push(await serve({ ...stack.settings, HEADWATER_ROLES: role }));
    const [collector, , analyzer, api] = servers.map(({ said }) => said[0]);
    const roles = Object.fromEntries(SERVER_ROLES.map((role, at) => [role, servers[at].pid]));
    const broker = childNamed(stack.pid, "java");
    await measure({ ...roles, broker, ClickHouse: childNamed(stack.pid, "python") }, { collector, analyzer, api });

    const sql = `SELECT table, sum(bytes_on_disk) AS bytes FROM system.parts WHERE active AND database = 'headwater'
      GROUP BY table HAVING bytes >= ${spans} ORDER BY bytes DESC`;
    for (const row of (await stack.ask(sql)).trim().split("\n")) {
      const [table, onDisk] = row.split("\t");
      console.log(`  The table ${table}: ${whole(Number(onDisk) / spans)} bytes a span`);
    }
    const logs = `/proc/${broker}/cwd/data`;
    const segments = readdirSync(logs, { recursive: true, encoding: "utf8" }).filter((file) =>
      /^headwater.*\.log$/.test(file),
    );
    console.log(
      `  Kafka: ${whole(segments.reduce((sum, file) => sum + statSync(join(logs, file)).size, 0) / spans)} bytes a span`,
    );
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
    await stack.stop();
  }
}

console.log(`${whole(spans)} spans in ${whole(runs)} runs, ${whole(bytes / spans)} bytes a span as protobuf`);
console.log(`${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}, Node ${process.version}`);
for (const [name, work] of Object.entries({ embedded, kafka: throughKafka })) {
  if (only && only !== name) continue;
  console.log(name);
  await work();
}
