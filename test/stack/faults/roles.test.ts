// `npm run faults` runs this at length. The seed fixes the spans, the faults and their times, but not how they interleave.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFailed, onTestFinished, test } from "vitest";
import { startClickHouse } from "../clickhouse.mjs";
import { deployment, metric } from "../deployment.ts";
import { startThreeBrokers } from "../kafka.mjs";
import { brokerThatIs, PARTS, untilInSync } from "../kafka-parts.mjs";
import { startLink } from "../link.mjs";
import { smallDisk } from "../small-disk.ts";
import { retryingClient, seeded } from "../traffic.ts";
import { keepErasing } from "./erasures.ts";
import { eventually, expectUndisturbed, idsOf, SEED } from "./verdict.ts";

const FAULTS = Number(process.env.FAULTS ?? 40);
const [FEWEST_AT_ONCE, MOST_AT_ONCE] = [3, 12];
/** Over a broker's session and a member's, which are 3 s here. */
const LONGEST_MS = 5000;
const SLOW_MS = 40_000;

/** Each gives a function that ends it. */
const pause = (victim) => () => {
  victim.signal("SIGSTOP");
  return () => victim.signal("SIGCONT");
};
const cut =
  (how, ...links) =>
  () => {
    for (const link of links) link[how]();
    return () => links.map((link) => link.heal());
  };
const kill = (victim, signal?) => async () => {
  await victim.kill(signal);
  // As a supervisor would: most roles do not start while the store is away.
  return async () => {
    const start = () => victim.start().then(() => "started", String);
    await expect.poll(start, { timeout: 180_000, interval: 2000 }).toBe("started");
  };
};

async function startAll() {
  const disk = smallDisk();
  onTestFinished(disk.remove);
  const owned = async (starting) => {
    const started = await starting;
    onTestFinished(() => started.stop());
    return started;
  };
  const [kafka, clickhouse] = await Promise.all(
    [startThreeBrokers({ "replica.lag.time.max.ms": 3000 }), startClickHouse({ folder: disk.folder })].map(owned),
  );
  const headwater = deployment({ kafka, clickhouse });
  const processes = {};
  for (const roles of ["api", "collector", "writer", "analyzer", "writer,analyzer"]) {
    const link = await owned(startLink(Number(new URL(clickhouse.url).port)));
    const service = await headwater.start(roles, { HEADWATER_CLICKHOUSE_URL: `http://${link.address}` });
    processes[roles] = { service, link };
  }
  return { disk, kafka, clickhouse, headwater, processes };
}

/** For each thing that can fail, its faults and their weights. A start takes much CPU, so kills are the rarest. */
function targetsOf({ disk, kafka, clickhouse, processes }, broker) {
  const cuts = (what, ...links) => [
    [`black-hole ${what}`, 2, cut("blackHole", ...links)],
    [`reset ${what}`, 2, cut("refuse", ...links)],
  ];
  // It stops short of the last byte, since the stand-in for a server overlooks failed writes.
  const fillDisk = () => {
    disk.fill(32 * 2 ** 20);
    return disk.free;
  };
  return [
    [
      ["kill a broker", 2, kill(broker)],
      ["pause a broker", 4, pause(broker)],
      ...cuts("a broker's clients", broker.fromClients),
      ...cuts("a broker's followers", broker.fromBrokers),
      ...cuts("all brokers' clients", ...kafka.nodes.map((node) => node.fromClients)),
    ],
    [
      ["kill ClickHouse", 2, kill(clickhouse)],
      ["pause ClickHouse", 3, pause(clickhouse)],
      ...(disk.kind ? [["fill ClickHouse's disk", 1, fillDisk]] : []),
    ],
    ...Object.entries(processes).flatMap(([roles, { service, link }]) => [
      [
        [`kill the ${roles}`, 2, kill(service)],
        [`stop the ${roles}`, 1, kill(service, "SIGTERM")],
        [`pause the ${roles}`, 9, pause(service)],
      ],
      cuts(`the way from the ${roles} to ClickHouse`, link),
    ]),
  ];
}

test(`${FAULTS} faults lose nothing, change no answer and undo no erasure (seed ${SEED})`, {
  timeout: 900_000 + FAULTS * 10_000,
}, async () => {
  const stack = await startAll();
  const { kafka, headwater, processes } = stack;
  const [collector, api] = [processes.collector.service, processes.api.service];
  const client = retryingClient(SEED, collector, 600);
  onTestFinished(client.stop);
  const erasures = keepErasing({ collector, api, sql: headwater.sql });
  onTestFinished(erasures.stop);

  async function stored() {
    const rows = (await headwater.sql("SELECT trace_id, span_id FROM records FINAL")).split("\n");
    return rows.map((row) => row.split("\t")).flatMap(([trace, span]) => (erasures.traceIds.has(trace) ? [] : span));
  }
  /** So that the next faults strike a system that is at work. */
  async function recovered() {
    let isAcknowledged = false;
    client.sendNext().then(() => {
      isAcknowledged = true;
    });
    await eventually(() => isAcknowledged, "nothing is acknowledged").toBe(true);
    await allStored();
    await untilInSync(kafka, headwater.name);
  }
  async function allStored() {
    const acknowledged = idsOf(client.acknowledged());
    const missing = async () => {
      const held = new Set(await stored());
      return acknowledged.filter((id) => !held.has(id));
    };
    await eventually(missing, "acknowledged spans are not stored").toEqual([]);
  }

  function showLogs() {
    for (const [roles, { service }] of Object.entries(processes)) {
      const lines = service.stderr().trimEnd().split("\n").slice(-3);
      console.log(`  The ${roles}'s log ends:\n${lines.map((line) => `    ${line.slice(0, 300)}\n`).join("")}`);
    }
  }
  onTestFailed(showLogs);

  const { below, shuffled } = seeded(`${SEED} roles`);
  const [startedAt, tally] = [Date.now(), {}];
  const seconds = () => Math.round((Date.now() - startedAt) / 1000);
  await recovered();
  for (let done = 0; done < FAULTS; ) {
    const broker = await brokerThatIs(PARTS[below(PARTS.length)], kafka, headwater.name).catch(() => undefined);
    const [ofKafka, ...others] = targetsOf(stack, broker ?? kafka.nodes[0]);
    // Kafka is one target among many, but the one with the most ways to fail.
    const targets = [...(below(3) ? [ofKafka] : []), ...shuffled(others)];
    const count = FEWEST_AT_ONCE + below(MOST_AT_ONCE - FEWEST_AT_ONCE + 1);
    const round = targets.slice(0, Math.min(count, FAULTS - done)).map((faults) => {
      const [name, , begin] = shuffled(faults.flatMap((fault) => Array(fault[1]).fill(fault)))[0];
      return { name, begin, afterMs: below(1000), forMs: 100 + below(LONGEST_MS) };
    });
    await Promise.all(
      round.map(async ({ name, begin, afterMs, forMs }) => {
        await sleep(afterMs);
        client.sendNext();
        const [end] = await Promise.all([begin(), sleep(forMs)]);
        await end();
        tally[name] = (tally[name] ?? 0) + 1;
      }),
    );
    done += round.length;
    console.log(`${done} of ${FAULTS}, at ${seconds()} s: ${round.map(({ name }) => name).join("; ")}`);
    const slow = setTimeout(showLogs, SLOW_MS);
    await recovered().finally(() => clearTimeout(slow));
    console.log(`  All that was acknowledged is stored, at ${seconds()} s.`);
  }
  await Promise.all([client.finish(), erasures.finish()]);
  await allStored();

  for (const [topic, role] of Object.entries({ records: "writer", runs: "analyzer" })) {
    const lag = `headwater_consumer_lag_messages{topic="${headwater.name}.${topic}"}`;
    const members = [role, "writer,analyzer"].map((roles) => processes[roles].service);
    await eventually(() => Promise.all(members.map((one) => metric(one, lag))), lag).toEqual([0, 0]);
  }
  expect((await stored()).sort()).toEqual(idsOf(client.acknowledged()));
  expect(await headwater.run(["dead-letters"])).toMatchObject({ status: 0, stderr: "0 dead letters.\n" });
  await erasures.expectErased();
  const checked = await expectUndisturbed(api, client, erasures.runIds);
  console.log({ ...tally }, { ...checked, erasures: erasures.runIds.size, refusals: client.refusals.length });
});
