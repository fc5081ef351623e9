import { type Batch, GroupReader } from "@headwater/collector/kafka";
import type { Limits } from "@headwater/model";
import type { Logger } from "pino";
import { persistently } from "../../persistently.ts";
import type { KafkaOptions } from "./options.ts";

export const GROUPS = {
  // A group for each topic, so that one which cannot be read holds up no other.
  writers: ({ prefix }: KafkaOptions, topic: string): string => `${prefix}.writers.${topic}`,
  analyzers: ({ prefix }: KafkaOptions): string => `${prefix}.analyzers`,
  replay: ({ prefix }: KafkaOptions): string => `${prefix}.replay`,
};

export function readerOf(
  kafka: KafkaOptions,
  reading: { group: string; topic: string; limits: Limits; ownsKeys?: boolean },
  log: Logger,
): GroupReader {
  const { topic } = reading;
  return new GroupReader(kafka, {
    ...reading,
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
