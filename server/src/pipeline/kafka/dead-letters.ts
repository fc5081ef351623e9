import { listTopics, Publisher, type Received } from "@headwater/collector/kafka";
import { InputError, topicsOf } from "@headwater/model";
import { createLog } from "../../log.ts";
import { HEADERS } from "./messages.ts";
import type { KafkaOptions } from "./options.ts";
import { readerOf } from "./read-topic.ts";

export interface DeadLetter {
  /** The topic, partition and offset that it was read from. */
  origin: string;
  project: string;
  reason: string;
  bytes: number;
}

/** Those not yet replayed. With `replay`, each goes back to the writers, and may become a new dead letter. */
export async function* deadLetters(kafka: KafkaOptions, { replay }: { replay: boolean }): AsyncGenerator<DeadLetter> {
  const topics = topicsOf(kafka);
  if (!(await listTopics(kafka)).includes(topics.deadLetters))
    throw new InputError(`There is no topic ${topics.deadLetters}. Give the --kafka-prefix that the servers have.`);
  const reader = readerOf(kafka, "replay", topics.deadLetters, createLog());
  const publisher = new Publisher(kafka);
  try {
    let batch = await reader.poll();
    // Fixed before anything is replayed, or those that fail again would go round for ever.
    const ends = await reader.ends();
    const isOld = ({ partition, offset }: Received): boolean => offset < ends[partition];
    for (; ; batch = await reader.poll()) {
      for await (const message of batch.messages) {
        if (!isOld(message)) continue;
        const { [HEADERS.reason]: reason = "", [HEADERS.origin]: origin = "", ...headers } = message.headers;
        if (replay) await publisher.publish(topics.records, [{ ...message, headers }]);
        yield { origin, project: headers[HEADERS.project] ?? "", reason, bytes: message.value.length };
      }
      const read = new Map(batch.next);
      for (const [at, offset] of read) if (offset > ends[at]) read.set(at, ends[at]);
      if (replay && !(await batch.commit(read))) throw new Error("Another replay began. Some may be replayed twice.");
      if ([...read].every(([at, offset]) => offset === ends[at])) return;
    }
  } finally {
    await Promise.all([reader.close(), publisher.close()]);
  }
}
