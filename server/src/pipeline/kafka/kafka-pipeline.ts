import { UnavailableError } from "@headwater/collector";
import { ensureTopics, KafkaAwayError, Publisher } from "@headwater/collector/kafka";
import { topicsOf } from "@headwater/model";
import { type Store, StoreBusyError } from "@headwater/store";
import type { Pipeline, PipelineParts } from "../pipeline.ts";
import { keepKeysCopied } from "./key-copy.ts";
import { recordMessages, runMessages } from "./messages.ts";
import type { KafkaOptions } from "./options.ts";
import { GROUPS, readerOf, readTopic } from "./read-topic.ts";
import { keepTrimming } from "./retention.ts";
import { RunFeed } from "./run-feed.ts";
import { setAside, writeBatch } from "./writer.ts";

const MAX_UNSENT_BYTES = 64 * 2 ** 20;

/** Any of the roles, in any number of processes. */
export async function kafkaPipeline(kafka: KafkaOptions, parts: PipelineParts): Promise<Pipeline> {
  const { roles, database, limits, log } = parts;
  const topics = topicsOf(kafka);
  const { partitions, otlpTopics } = kafka;
  const warnings = await ensureTopics(kafka, [
    { name: topics.records, partitions, keepUntilRead: true },
    // The leading analyzer finds by itself the runs whose notices have expired.
    { name: topics.runs, partitions },
    { name: topics.deadLetters, partitions: 1, keepUntilRead: true },
    ...otlpTopics.map(({ topic }) => ({ name: topic, partitions, keepUntilRead: true, foreign: true })),
  ]).catch((error) => {
    // The API answers questions without Kafka, and the other roles make the topics.
    if (error instanceof KafkaAwayError && roles.every((role) => role === "api")) return [error.message];
    throw error;
  });
  for (const warning of warnings) log.warn(warning);
  const publisher = new Publisher(kafka);
  const stopping = new AbortController();
  const { signal } = stopping;
  const loops: Promise<void>[] = [];
  const lags = new Map<string, () => Promise<number | undefined>>();

  const handOver = (project: string, runIds: string[]): Promise<void> =>
    publisher.publish(topics.runs, runMessages(project, runIds));
  async function announce(store: Store, traceIds: string[], open = new Set<string>()): Promise<void> {
    const runs = await store.runsTouchedBy(traceIds);
    const notices = [true, false].flatMap((isOpen) => {
      const runIds = runs.filter(({ traceId }) => open.has(traceId) === isOpen).map(({ runId }) => runId);
      return runMessages(store.project, runIds, isOpen);
    });
    await publisher.publish(topics.runs, notices);
  }

  const writer = { ...parts, announce, publisher, deadLetterTopic: topics.deadLetters, signal };
  const sources = [{ topic: topics.records, project: undefined }, ...otlpTopics];
  for (const { topic, project } of roles.includes("writer") ? sources : []) {
    const reader = readerOf(kafka, { group: GROUPS.writers(kafka, topic), topic, limits }, log);
    lags.set(topic, () => reader.lag());
    loops.push(readTopic(reader, (batch) => writeBatch(batch, writer, project), writer).then(() => reader.close()));
  }
  if (roles.includes("writer")) loops.push(keepTrimming(kafka, { log, signal }));
  // Not among the loops: it has nothing to finish, so a stop need not wait for a store that hangs.
  if (roles.includes("collector") || roles.includes("api")) void keepKeysCopied(kafka, { database, log, signal });

  const analyzer = roles.includes("analyzer") ? parts.makeAnalyzer(handOver) : undefined;
  if (analyzer) {
    const reader = readerOf(kafka, { group: GROUPS.analyzers(kafka), topic: topics.runs, limits, ownsKeys: true }, log);
    const feed = new RunFeed(analyzer, handOver, signal, (damaged) => setAside(damaged, writer));
    lags.set(topics.runs, () => reader.lag());
    const reading = readTopic(reader, (batch) => feed.take(batch), { log, signal, onFailure: () => feed.unseat() });
    // It stays in the group until its last summary is saved, so that none can overtake another copy's.
    const finish = (): Promise<void> =>
      feed.finish().catch((err) => log.warn({ err }, "Runs could not be handed over to another analyzer."));
    loops.push(reading.then(finish).then(() => reader.close()));
  }

  let unsentBytes = 0;
  return {
    analyzer,
    announce: (store, traceIds) =>
      announce(store, traceIds).catch((error: Error) => {
        throw new UnavailableError(`It is stored, but no analyzer could be told (${error.message}). Send it again.`);
      }),
    queuedBytes: () => unsentBytes + database.queuedBytes(),
    consumerLags: () => Promise.all([...lags].map(async ([topic, lag]) => ({ topic, messages: await lag() }))),

    async accept({ project }, records) {
      if (unsentBytes >= MAX_UNSENT_BYTES) throw new StoreBusyError("Too much is waiting to be sent to Kafka.");
      const messages = recordMessages(project, records);
      const bytes = messages.reduce((sum, { value }) => sum + value.length, 0);
      unsentBytes += bytes;
      await publisher.publish(topics.records, messages).finally(() => {
        unsentBytes -= bytes;
      });
    },

    async checkReady() {
      // A collector goes on taking records while ClickHouse is away.
      if (roles.includes("collector")) return publisher.checkReachable(topics.records);
      // Any read will do. A write needs every replica, so one restart would take all copies of the API out at once.
      if (roles.includes("api")) return void (await database.keys.all());
      await Promise.all([publisher.checkReachable(topics.records), database.checkWritable()]);
    },

    async close() {
      stopping.abort();
      await Promise.all(loops);
      await publisher.close();
    },
  };
}
