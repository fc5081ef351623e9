// For a longer search: FAULTS=200 FAULTS_SEED=2 npx vitest run test/stack/faults
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { runHeadwater, startService } from "../support/service.ts";
import { sendSpans, spanIdsOf } from "../support/spans.ts";
import { startClickHouse } from "./clickhouse.mjs";
import { deployment, metric } from "./deployment.ts";
import { startKafka } from "./kafka.mjs";
import { smallDisk } from "./small-disk.ts";
import { chapter, retryingClient, seeded } from "./traffic.ts";

const SEED = process.env.FAULTS_SEED ?? "1";
const FAULTS = Number(process.env.FAULTS ?? 20);
const SESSION_MS = 2000;

const eventually = (read, message) => expect.poll(read, { timeout: 120_000, interval: 200, message });
const idsOf = (spans) => spans.map(({ spanId }) => spanId).sort();

/** Waits until `count()` has risen, which shows that a fault has bitten. */
async function untilMore(count, meanwhile = () => {}) {
  const before = count();
  const read = () => {
    meanwhile();
    return count();
  };
  await eventually(read, "the fault had no effect").toBeGreaterThan(before);
}

async function outage(victim, bites) {
  await Promise.all([victim.kill(), bites?.()]);
  await victim.start();
}

/** It stops short of the last byte, since the stand-in for a server overlooks failed writes as the embedded engine does. */
async function fullDisk(disk, failures) {
  await untilMore(failures, () => disk.fill(32 * 2 ** 20));
  disk.free();
}

function ownDisk() {
  const disk = smallDisk();
  onTestFinished(disk.remove);
  return disk;
}

async function embedded() {
  const disk = ownDisk();
  const server = await startService({ args: ["--data", disk.folder] });
  onTestFinished(() => server.stop());
  const client = retryingClient(SEED, server);
  const kill = () => outage(server, () => untilMore(() => client.refusals.length));
  const unavailable = () => client.refusals.filter((status) => status === 503).length;
  return {
    name: "embedded",
    api: server,
    client,
    faults: {
      "kill the server": kill,
      "kill the server again as it catches up": () => kill().then(kill),
      ...(disk.kind && { [`fill the disk (${disk.kind})`]: () => fullDisk(disk, unavailable) }),
    },
    recovered: () => client.sendNext(),
    storedAt: async () => (request) => request.acknowledgedAt,
  };
}

async function throughKafka() {
  const disk = ownDisk();
  const [kafka, clickhouse] = await Promise.all(
    [startKafka(), startClickHouse({ folder: disk.folder })].map(async (starting) => {
      const daemon = await starting;
      onTestFinished(() => daemon.stop());
      return daemon;
    }),
  );
  const headwater = deployment({ kafka, clickhouse }, { HEADWATER_KAFKA_SESSION_SECONDS: `${SESSION_MS / 1000}` });
  const front = await headwater.start("collector,api");
  const [writer, analyzer, both] = await Promise.all(
    ["writer", "analyzer", "writer,analyzer"].map((roles) => headwater.start(roles)),
  );
  const client = retryingClient(SEED, front);
  const refused = () => untilMore(() => client.refusals.length);
  const failedWrites = () =>
    (writer.stderr() + both.stderr()).split(/(?:Writing records|Announcing changed runs) failed/).length;
  const stored = async () => {
    const rows = await headwater.sql("SELECT span_id, intDiv(received_at, 1000000) FROM records FINAL");
    return rows.split("\n").map((row) => row.split("\t"));
  };
  async function recovered() {
    await client.sendNext();
    const acknowledged = idsOf(client.acknowledged());
    const missing = async () => {
      const held = new Map(await stored());
      return acknowledged.filter((id) => !held.has(id));
    };
    await eventually(missing, "acknowledged spans are not stored").toEqual([]);
  }
  async function pause(member) {
    member.signal("SIGSTOP");
    await sleep(2 * SESSION_MS);
    member.signal("SIGCONT");
  }
  await recovered();
  return {
    name: "Kafka",
    api: front,
    client,
    faults: {
      "kill the collector": () => outage(front, refused),
      "kill a writer": () => outage(writer),
      "kill an analyzer": () => outage(analyzer),
      "kill the broker": () => outage(kafka, refused),
      "kill ClickHouse": () => outage(clickhouse, () => untilMore(failedWrites)),
      "kill ClickHouse, and then the writers that hold a batch": async () => {
        await outage(clickhouse, () => untilMore(failedWrites).then(() => Promise.all([writer.kill(), both.kill()])));
        await Promise.all([writer.start(), both.start()]);
      },
      "a member leaves, and joins": async () => {
        expect((await both.kill("SIGTERM")).status).toBe(0);
        await both.start();
      },
      "pause a writer past its session": () => pause(writer),
      "pause an analyzer past its session": () => pause(analyzer),
      ...(disk.kind && { [`fill ClickHouse's disk (${disk.kind})`]: () => fullDisk(disk, failedWrites) }),
    },
    recovered,
    async storedAt() {
      const times = new Map(await stored());
      return ({ spans }) => Math.max(...spans.map(({ spanId }) => Number(times.get(spanId))));
    },
    async checkAtRest() {
      expect((await stored()).map(([id]) => id).sort()).toEqual(idsOf(client.acknowledged()));
      for (const [topic, members] of Object.entries({ records: [writer, both], runs: [analyzer, both] })) {
        const lag = `headwater_consumer_lag_messages{topic="${headwater.name}.${topic}"}`;
        await eventually(() => Promise.all(members.map((one) => metric(one, lag))), lag).toEqual([0, 0]);
      }
      expect(await headwater.run(["dead-letters"])).toMatchObject({ status: 0, stderr: "0 dead letters.\n" });
    },
  };
}

/** Each kind of fault in turn, in a seeded order, each at a seeded moment in a burst of requests. */
async function disturb({ name, client, faults, recovered, storedAt }, count) {
  onTestFinished(client.stop);
  const { below, shuffled } = seeded(`${SEED} ${name}`);
  const strikes = [];
  for (let round = []; strikes.length < count; ) {
    if (round.length === 0) round = shuffled(Object.keys(faults));
    const fault = round.pop();
    await sleep(below(700));
    await Promise.race([client.sendNext(), client.sendNext(), client.sendNext()]);
    await sleep(below(30));
    client.sendNext();
    strikes.push({ fault, at: Date.now() });
    await faults[fault]();
    await recovered();
  }
  await client.finish();
  const timeOf = await eventuallyStored(storedAt, client);
  return strikes.map(({ fault, at }) => {
    const inFlight = client.requests.filter((request) => request.sentAt <= at && timeOf(request) > at);
    return { name, fault, inFlight: inFlight.flatMap(({ spans }) => spans).length };
  });
}

async function eventuallyStored(storedAt, { requests }) {
  await eventually(async () => requests.map(await storedAt()), "spans are not stored").not.toContain(Number.NaN);
  return storedAt();
}

/** The run list, as stored. */
async function summaries(service) {
  const runs = [];
  for (let cursor = ""; cursor !== undefined; ) {
    const page = await service.json(`/api/v1/runs?limit=500${cursor}`);
    runs.push(...page.runs.map(({ receivedAt: _, ...summary }) => summary));
    cursor = page.nextCursor ? `&cursor=${encodeURIComponent(page.nextCursor)}` : undefined;
  }
  return { runs, steps: (await service.json("/api/v1/steps?limit=1")).total };
}

async function expectUndisturbed({ api, client, checkAtRest }) {
  const calm = await startService();
  onTestFinished(() => calm.stop());
  for (let number = 0; number < client.chapters; number++) await sendSpans(calm, chapter(SEED, number).flat());
  await eventually(async () => (await summaries(calm)).runs.length).toBe(2 * client.chapters);
  const expected = await summaries(calm);
  expect(new Set(expected.runs.map((run) => run.status))).toEqual(new Set(["completed", "failed"]));
  expect(expected.steps).toBeGreaterThan(0);

  await checkAtRest?.();
  await eventually(() => summaries(api), "the run list differs").toEqual(expected);
  const reported = [];
  for (const { id } of expected.runs) {
    const [ours, theirs] = await Promise.all([api, calm].map((one) => one.json(`/api/v1/runs/${id}/report`)));
    expect(ours).toEqual(theirs);
    reported.push(...spanIdsOf(ours));
  }
  expect(reported.sort()).toEqual(idsOf(client.acknowledged()));
  const audit = JSON.parse((await runHeadwater(["audit", "check", "--json", "--url", api.url])).stdout);
  expect(audit.problems).toEqual([]);
  expect(audit.records.sealed).toBeGreaterThan(0);
  expect(client.refusals.filter((status) => status !== 503 && status !== "no answer")).toEqual([]);
}

test(`${FAULTS} faults lose nothing and change no answer (seed ${SEED})`, { timeout: FAULTS * 30_000 }, async () => {
  const halves = [embedded, throughKafka].map(async (start) => {
    const half = await start();
    const strikes = await disturb(half, Math.ceil(FAULTS / 2));
    await expectUndisturbed(half);
    return strikes;
  });
  // Both have to end before their processes are stopped.
  await Promise.allSettled(halves);
  const strikes = (await Promise.all(halves)).flat();
  console.log(strikes.map(({ name, fault, inFlight }) => `${name}: ${fault}, ${inFlight} spans in flight`).join("\n"));
  expect(strikes.filter(({ inFlight }) => inFlight === 0)).toEqual([]);
});
