import { listTopics, Publisher } from "@headwater/collector/kafka";
import { DEFAULT_LIMITS, InputError, topicsOf } from "@headwater/model";
import { createLog } from "../../log.ts";
import { originOf } from "./letter.ts";
import { FORMATS, HEADERS } from "./messages.ts";
import type { KafkaOptions } from "./options.ts";
import { GROUPS, readerOf } from "./read-topic.ts";

export interface DeadLetter {
  /** The topic, partition and offset that it was read from. */
  origin: string;
  project: string;
  reason: string;
  bytes: number;
}

/** Those that wait. One that is replayed goes back to the writers, and may become a new dead letter. */
export async function* deadLetters(kafka: KafkaOptions, fate?: "replayed" | "dismissed"): AsyncGenerator<DeadLetter> {
  const topics = topicsOf(kafka);
  if (!(await listTopics(kafka)).includes(topics.deadLetters))
    throw new InputError(`There is no topic ${topics.deadLetters}. Give the --kafka-prefix that the servers have.`);
  const reading = { group: GROUPS.replay(kafka), topic: topics.deadLetters, limits: DEFAULT_LIMITS };
  const reader = readerOf(kafka, reading, createLog());
  const publisher = new Publisher(kafka);
  try {
    let batch = await reader.poll();
    // Fixed before anything is replayed, or those that fail again would go round for ever.
    const ends = await reader.ends();
    const endOf = (partition: number): bigint => ends[partition] ?? 0n;
    for (; ; batch = await reader.poll()) {
      for await (const message of batch.messages) {
        if (message.offset >= endOf(message.partition)) continue;
        const {
          [HEADERS.reason]: reason = message.damage ?? "",
          [HEADERS.origin]: origin = originOf(message),
          ...headers
        } = message.headers;
        if (message.isBatch) headers[HEADERS.format] = FORMATS.batch;
        if (fate === "replayed") await publisher.publish(topics.records, [{ ...message, headers }]);
        yield { origin, project: headers[HEADERS.project] ?? "", reason, bytes: message.value.length };
      }
      const read = new Map(batch.next);
      for (const [at, offset] of read) if (offset > endOf(at)) read.set(at, endOf(at));
      if (fate && !(await batch.commit(read))) throw new Error("Another replay began. Some may be replayed twice.");
      if ([...read].every(([at, offset]) => offset === endOf(at))) return;
    }
  } finally {
    await Promise.all([reader.close(), publisher.close()]);
  }
}
