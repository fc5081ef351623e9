import { type Batch, GroupReader } from "@headwater/collector/kafka";
import type { Logger } from "pino";
import { persistently } from "../../persistently.ts";
import type { KafkaOptions } from "./options.ts";

export function readerOf(kafka: KafkaOptions, group: string, topic: string, log: Logger): GroupReader {
  return new GroupReader(kafka, {
    group: `${kafka.prefix}.${group}`,
    topic,
    sessionMs: kafka.sessionMs,
    onGap: (gap) => log.error({ topic, ...gap }, "Kafka has dropped messages before they were read. They are lost."),
  });
}

/** Hands over each batch until the signal comes, through any outage. The batch in hand is finished first. */
export async function readTopic(
  reader: GroupReader,
  handle: (batch: Batch) => Promise<void>,
  { log, signal, onFailure }: { log: Logger; signal: AbortSignal; onFailure?(): void },
): Promise<void> {
  async function next(): Promise<void> {
    try {
      await handle(await reader.poll(signal));
    } catch (error) {
      // Leaving the group makes the next poll start from the last commit, so that the batch is not skipped.
      await reader.close();
      onFailure?.();
      throw error;
    }
  }
  while (!signal.aborted) await persistently("Reading from Kafka", next, { log, signal }).catch(() => {});
}
