import { setTimeout as sleep } from "node:timers/promises";
import { type Trimming, trimTopic } from "@headwater/collector/kafka";
import { topicsOf } from "@headwater/model";
import type { Logger } from "pino";
import type { KafkaOptions } from "./options.ts";
import { GROUPS } from "./read-topic.ts";

/** Time to rewind the writers, if ClickHouse should lose what it has acknowledged. */
const KEEP_STORED_MS = 24 * 3600_000;
const EVERY_MS = 10 * 60_000;

/** Deletes from Kafka what has been stored or replayed, until the signal comes. Any number of copies may. */
export async function keepTrimming(
  kafka: KafkaOptions,
  { log, signal }: { log: Logger; signal: AbortSignal },
): Promise<void> {
  const { records, deadLetters } = topicsOf(kafka);
  const written = [records, ...kafka.otlpTopics.map(({ topic }) => topic)];
  const trimmings: Trimming[] = [
    ...written.map((topic) => ({ topic, group: GROUPS.writers(kafka, topic), keepMs: KEEP_STORED_MS })),
    { topic: deadLetters, group: GROUPS.replay(kafka), keepMs: 0, always: true },
  ];
  while (!signal.aborted) {
    for (const trimming of trimmings) {
      if (signal.aborted) return;
      await trimTopic(kafka, trimming, signal).catch((err) => {
        if (!signal.aborted) log.warn({ err, topic: trimming.topic }, "Old messages could not be deleted from Kafka.");
      });
    }
    await sleep(EVERY_MS, undefined, { signal }).catch(() => {});
  }
}
