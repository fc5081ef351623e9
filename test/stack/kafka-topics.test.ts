// What may happen to a topic: it grows, others compress it, its disk rots, and its messages get old.
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GroupReader, Publisher, trimTopic } from "@headwater/collector/kafka";
import { DEFAULT_LIMITS } from "@headwater/model";
import { Admin, ConfigResourceTypes, Consumer, Producer } from "@platformatic/kafka";
import { describe, expect, onTestFinished, test } from "vitest";
import { SECRETS } from "../../collector/src/testing/secrets.ts";
import { jsonLines, run } from "../support/process.ts";
import { otlpRequest, otlpSpan, sendSpans } from "../support/spans.ts";
import { deployment, metric, PATIENTLY, useStack } from "./deployment.ts";
import { javaArgs } from "./java.mjs";
import { startKafka } from "./kafka.mjs";

const stack = useStack();
const ALL = "collector,writer,analyzer,api";
const HOUR_MS = 3600_000;

const newName = () => `otlp-${randomBytes(4).toString("hex")}`;
const inRun = (id, rest = {}) => otlpSpan({ attributes: { "headwater.run.id": id }, ...rest });
const request = (id, rest = {}) => otlpRequest([inRun(id, rest)]);
const listed = async (api) => (await api.json("/api/v1/runs?limit=500")).runs.map(({ id }) => id).sort();
const lagOf = (service, topic) => metric(service, `headwater_consumer_lag_messages{topic="${topic}"}`);
const letters = async (headwater) => jsonLines((await headwater.run(["dead-letters", "--json"])).stdout);

function connect(Client, options = {}) {
  const client = new Client({
    clientId: "test",
    bootstrapBrokers: [stack.kafka.brokers],
    metadataMaxAge: 0,
    ...options,
  });
  onTestFinished(() => client.close());
  return client;
}

/** One batch, unless the messages name several partitions. */
const produce = (topic, messages, compression = "none") =>
  connect(Producer, { compression }).send({
    messages: messages.map(({ value, ...rest }) => ({ topic, partition: 0, value: Buffer.from(value), ...rest })),
  });
const headersOf = (headers) => new Map(Object.entries(headers).map((pair) => pair.map((text) => Buffer.from(text))));

const create = (topic, partitions, settings = {}) =>
  connect(Admin).createTopics({
    topics: [topic],
    partitions,
    replicas: 1,
    configs: Object.entries(settings).map(([name, value]) => ({ name, value })),
  });

async function grow(topics, count) {
  const admin = connect(Admin);
  await admin.createPartitions({ topics: topics.map((name) => ({ name, count, assignments: null })) });
  const counts = async () => [...(await admin.metadata({ topics })).topics.values()].map((one) => one.partitionsCount);
  await expect.poll(counts, PATIENTLY).toEqual(topics.map(() => count));
}

const offsetsOf = async (topic, timestamp) =>
  (await connect(Consumer, { groupId: "none" }).listOffsets({ topics: [topic], timestamp })).get(topic);
const [startsOf, endsOf] = [-2n, -1n].map((timestamp) => (topic) => offsetsOf(topic, timestamp));
const segmentOf = (topic) => join(stack.kafka.folder, "data", `${topic}-0`, `${"0".repeat(20)}.log`);

describe("a topic that gains partitions", () => {
  test("is read whole by writers and analyzers, and written to", async () => {
    const theirs = newName();
    const headwater = deployment(stack, { HEADWATER_KAFKA_PARTITIONS: "2", HEADWATER_KAFKA_OTLP_TOPICS: theirs });
    const services = [await headwater.start(ALL), await headwater.start("writer,analyzer")];
    const [service] = services;
    const topics = [theirs, `${headwater.name}.records`, `${headwater.name}.runs`];
    const lags = () => Promise.all(services.flatMap((one) => topics.map((topic) => lagOf(one, topic))));
    await expect.poll(lags, PATIENTLY).toEqual(Array(6).fill(0));

    await grow([...topics, `${headwater.name}.dead-letters`], 8);
    const ids = Array.from({ length: 16 }, (_, at) => `theirs-${at}`);
    await produce(
      theirs,
      ids.map((id, at) => ({ value: request(id), partition: at % 8 })),
    );
    const usesNewPartitions = async () => {
      const more = Array.from({ length: 4 }, (_, at) => `ours-${ids.length + at}`);
      ids.push(...more);
      await sendSpans(
        service,
        more.map((id) => inRun(id)),
      );
      const ends = await Promise.all(topics.map(endsOf));
      return ends.every((offsets) => offsets.slice(2).some((end) => end > 0n));
    };
    await expect.poll(usesNewPartitions, { ...PATIENTLY, interval: 1000 }).toBe(true);
    await sendSpans(service, [inRun("in pieces", { name: randomBytes(1_000_000).toString("hex") })]);
    await produce(
      theirs,
      Array.from({ length: 8 }, (_, partition) => ({ value: "{}", partition })),
    );

    await expect.poll(() => listed(service), PATIENTLY).toEqual([...ids, "in pieces"].sort());
    await expect.poll(lags, PATIENTLY).toEqual(Array(6).fill(0));
    expect(new Set((await letters(headwater)).map(({ origin }) => origin)).size).toBe(8);
  });

  test("shows them in the lag before they are read, and tells a reader that a key has moved", async () => {
    const topic = newName();
    await create(topic, 1);
    const connection = { brokers: [stack.kafka.brokers] };
    const options = { group: topic, topic, sessionMs: 3000, limits: DEFAULT_LIMITS, ownsKeys: true, onGap() {} };
    const [reader, publisher] = [new GroupReader(connection, options), new Publisher(connection)];
    onTestFinished(async () => void (await Promise.all([reader.close(), publisher.close()])));
    async function readKeys() {
      const messages = [..."abcdefgh"].map((key) => ({ key: Buffer.from(key), value: Buffer.from(key), headers: {} }));
      await publisher.publish(topic, messages);
      const batch = await reader.poll();
      for await (const { partition } of batch.messages) expect(partition).toBe(0);
      return batch;
    }
    expect(await (await readKeys()).commit()).toBe(true);

    const before = await readKeys();
    await grow([topic], 4);
    expect(await before.commit()).toBe(false);
    await produce(
      topic,
      [1, 2, 3].map((partition) => ({ value: "new", partition })),
    );
    // The producer may have sent some twice, while the new partitions got their leaders.
    const unread = (await endsOf(topic)).slice(1).reduce((sum, end) => sum + Number(end), 0);
    expect(unread).toBeGreaterThanOrEqual(3);
    await expect.poll(() => reader.lag(), PATIENTLY).toBe(unread);
  });
});

describe("a batch", () => {
  test("is read in every codec that Java writes or a broker converts to, unless it was aborted", async () => {
    const topic = newName();
    const headwater = deployment(stack, { HEADWATER_KAFKA_OTLP_TOPICS: topic });
    await create(`${headwater.name}.records`, 1, { "compression.type": "zstd" });
    await create(`${headwater.name}.runs`, 1, { "compression.type": "snappy" });
    const service = await headwater.start(ALL);
    const names = ["gzip", "snappy", "lz4", "zstd", "1.abort", "2.commit", "3.abort", "4.commit"];
    // Each is several of its codec's blocks.
    const text = `${randomBytes(50_000).toString("hex")} and so on`.repeat(2);
    const files = names.map((name) => join(stack.kafka.folder, name));
    for (const [at, name] of names.entries())
      writeFileSync(files[at], [1, 2].map((part) => request(`${name} ${part}`, { name: text })).join("\n"));
    const source = join(import.meta.dirname, "Produce.java");
    const { status, stderr } = await run("java", [...javaArgs(), source, stack.kafka.brokers, topic, ...files]);
    expect(status, stderr).toBe(0);
    await sendSpans(service, [inRun("ours", { name: text.repeat(10) })]);

    const kept = names.filter((name) => !name.endsWith("abort")).flatMap((name) => [`${name} 1`, `${name} 2`]);
    await expect.poll(() => listed(service), PATIENTLY).toEqual([...kept, "ours"].sort());
    await expect.poll(() => lagOf(service, topic), PATIENTLY).toBe(0);
    expect(await metric(service, "headwater_dead_letters_total")).toBe(0);
    for (const id of kept)
      expect((await service.json(`/api/v1/runs/${id}/export/otlp`).then(JSON.stringify)).includes(text)).toBe(true);
  });

  test("that unpacks past the limit is a dead letter, and its replay goes to the topic's project", async () => {
    const topic = newName();
    const headwater = deployment(stack, { HEADWATER_KAFKA_OTLP_TOPICS: topic });
    const strict = await headwater.start(ALL);
    const headers = headersOf({ "headwater-project": "other", "headwater-format": "records/1" });
    const padded = (id) => ({ value: request(id).padEnd(44 * 2 ** 20), headers });
    await produce(topic, ["a", "b", "c"].map(padded), "gzip");
    await produce(topic, [{ value: request("next") }]);
    await expect.poll(() => listed(strict), PATIENTLY).toEqual(["next"]);
    const reason = expect.stringMatching(/within 128 MiB.*--max-request-bytes/);
    expect(await letters(headwater)).toMatchObject([{ origin: `${topic}:0:0`, project: "default", reason }]);

    await strict.kill("SIGTERM");
    const relaxed = await headwater.start(ALL, { HEADWATER_MAX_REQUEST_BYTES: `${80 * 2 ** 20}` });
    await headwater.run(["dead-letters", "--replay"]);
    await expect.poll(() => listed(relaxed), PATIENTLY).toEqual(["a", "b", "c", "next"]);
    expect(await letters(headwater)).toEqual([]);
  });

  test("that has rotted on the broker's disk is a dead letter, in any topic, and holds up nothing", async () => {
    const headwater = deployment(stack, { HEADWATER_KAFKA_PARTITIONS: "1" });
    const [records, runs, deadLetters] = ["records", "runs", "dead-letters"].map((name) => `${headwater.name}.${name}`);
    const front = await headwater.start("collector,api");
    await sendSpans(front, [inRun("rots")]);
    for (const topic of [runs, deadLetters]) await produce(topic, [{ value: "rots" }]);
    for (const segment of [records, runs, deadLetters].map(segmentOf)) {
      const bytes = readFileSync(segment);
      bytes[bytes.length - 3] ^= 0xff;
      writeFileSync(segment, bytes, { flag: "r+" });
    }
    await sendSpans(front, [inRun("next")]);

    const worker = await headwater.start("writer,analyzer");
    await expect.poll(() => listed(front), PATIENTLY).toEqual(["next"]);
    await expect.poll(() => Promise.all([records, runs].map((one) => lagOf(worker, one))), PATIENTLY).toEqual([0, 0]);
    const found = await letters(headwater);
    expect(new Set(found.map(({ origin }) => origin))).toEqual(
      new Set([records, runs, deadLetters].map((one) => `${one}:0:0`)),
    );
    for (const { reason } of found) expect(reason).toContain("fails its checksum");
    await headwater.run(["dead-letters", "--replay"]);
    const reasons = async () => (await letters(headwater)).map(({ reason }) => reason);
    await expect.poll(reasons, PATIENTLY).toEqual(found.map(({ reason }) => reason));
  });
});

describe("what Kafka keeps", () => {
  async function retentionOf(topic) {
    const resources = [
      { resourceType: ConfigResourceTypes.TOPIC, resourceName: topic, configurationKeys: ["retention.ms"] },
    ];
    return Number((await connect(Admin).describeConfigs({ resources }))[0].configs[0].value) / (24 * HOUR_MS);
  }

  test("of another's message that cannot be stored shows no secret, even after a replay", async () => {
    const topic = newName();
    const headwater = deployment(stack, { HEADWATER_KAFKA_OTLP_TOPICS: topic, HEADWATER_KAFKA_PARTITIONS: "1" });
    const ours = ["records", "dead-letters"].map((name) => `${headwater.name}.${name}`);
    for (const name of ours) await create(name, 1, { "compression.type": "uncompressed" });
    const service = await headwater.start(ALL);
    await produce(topic, [{ value: request("bad", { traceId: SECRETS.gitHub }) }]);
    await expect.poll(() => metric(service, "headwater_dead_letters_total"), PATIENTLY).toBe(1);
    await headwater.run(["dead-letters", "--replay"]);
    await expect.poll(() => metric(service, "headwater_dead_letters_total"), PATIENTLY).toBe(2);

    expect(await letters(headwater)).toMatchObject([{ reason: expect.stringContaining("traceId") }]);
    const shows = (name) => readFileSync(segmentOf(name)).includes(SECRETS.gitHub.slice(0, 20));
    expect([topic, ...ours].map(shows)).toEqual([true, false, false]);
  });

  test("never expires by the broker's default, and an operator's choice stands", async () => {
    const [made, theirs] = [newName(), newName()];
    const headwater = deployment(stack, { HEADWATER_KAFKA_OTLP_TOPICS: `${made},${theirs}` });
    const [fresh, chosen] = [deployment(stack), deployment(stack)];
    for (const topic of [`${headwater.name}.records`, theirs]) await create(topic, 1);
    await create(`${chosen.name}.records`, 1, { "retention.ms": `${72 * HOUR_MS}` });
    await Promise.all([headwater, fresh, chosen].map((one) => one.start("collector")));
    const topics = [`${headwater.name}.records`, `${fresh.name}.records`, made, theirs, `${chosen.name}.records`];
    expect(await Promise.all(topics.map(retentionOf))).toEqual([36_500, 36_500, 36_500, 7, 3]);
  });

  test("is deleted once it is read and old, but for the pieces of a message that is not read", async () => {
    const [made, archive] = [newName(), newName()];
    const headwater = deployment(stack, {
      HEADWATER_KAFKA_OTLP_TOPICS: `${made},${archive}`,
      HEADWATER_KAFKA_PARTITIONS: "1",
    });
    const [records, deadLetters] = ["records", "dead-letters"].map((name) => `${headwater.name}.${name}`);
    await create(archive, 1, { "retention.ms": "-1" });
    const api = await headwater.start("api");
    const write = (topic, hours, value, headers = {}) =>
      produce(topic, [{ value, timestamp: BigInt(Date.now() - hours * HOUR_MS), headers: headersOf(headers) }]);
    const commit = (group, name, offset) =>
      connect(Admin).alterConsumerGroupOffsets({
        groupId: `${headwater.name}.${group}`,
        topics: [{ name, partitionOffsets: [{ partition: 0, offset }] }],
      });
    for (const topic of [made, archive, deadLetters])
      for (const hours of [30, 2, 1]) await write(topic, hours, request("read"));
    for (const topic of [made, archive]) await commit(`writers.${topic}`, topic, 3n);
    await commit("replay", deadLetters, 2n);
    await write(records, 60, "read");
    await write(records, 50, request("waited"), { "headwater-piece": "1" });
    await write(records, 50, "", {
      "headwater-pieces": "1",
      "headwater-format": "otlp",
      "headwater-project": "default",
    });
    await commit(`writers.${records}`, records, 2n);

    const trimming = { topic: records, group: `${headwater.name}.writers.${records}`, keepMs: 24 * HOUR_MS };
    await trimTopic({ brokers: [stack.kafka.brokers] }, trimming, new AbortController().signal);
    expect(await startsOf(records)).toEqual([1n]);
    await headwater.start("writer,analyzer");
    await expect.poll(() => listed(api), PATIENTLY).toEqual(["waited"]);
    await expect
      .poll(() => Promise.all([made, archive, deadLetters].map(startsOf)), PATIENTLY)
      .toEqual([[1n], [0n], [2n]]);
  });

  test("has as many replicas as the cluster is meant to have, however few brokers are up", async () => {
    const kafka = await startKafka({ settings: { "offsets.topic.replication.factor": 3 } });
    onTestFinished(() => kafka.stop());
    const { status, stderr } = await deployment({ ...stack, kafka }).run(["serve", "--port", "0"]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/Replication factor.*Start the other brokers/)]);
  });
});
