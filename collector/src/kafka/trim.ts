// Kafka's retention takes no notice of what has been read, so it is turned off, and this takes its place.
import type { Admin } from "@platformatic/kafka";
import { asAdmin, type KafkaConnection } from "./cluster.ts";
import { batchAt, type Offsets } from "./fetch.ts";
import { settingsOf, UNTIL_READ_MS } from "./topics.ts";

/** Longer than it takes to send a value in pieces. */
const SENDING_MS = 15 * 60_000;
const [EARLIEST, LATEST] = [-2, -1];

export interface Trimming {
  topic: string;
  group: string;
  /** Messages that are younger stay. */
  keepMs: number;
  /** Even if the topic has a retention that `ensureTopics` did not give it. */
  always?: boolean;
}

/** Deletes the old messages that the group has committed. */
export function trimTopic(
  connection: KafkaConnection,
  { topic, group, keepMs, always }: Trimming,
  signal: AbortSignal,
): Promise<void> {
  return asAdmin(
    connection,
    async (admin) => {
      if (!always && (await settingsOf(admin, topic)).get("retention.ms") !== UNTIL_READ_MS) return;
      for (const [partition, committed] of await commitsOf(admin, group, topic)) {
        const offsetAt = async (time: number): Promise<bigint> => {
          const partitions = [{ partitionIndex: partition, timestamp: BigInt(time) }];
          return (await admin.listOffsets({ topics: [{ name: topic, partitions }] }))[0].partitions[0].offset;
        };
        const [start, end] = [await offsetAt(EARLIEST), await offsetAt(LATEST)];
        if (committed <= start || committed > end) continue;
        // A message that is not yet read may have pieces among those that are.
        const unreadSince =
          committed < end ? (await batchAt(admin, topic, partition, committed))?.header?.writtenAt : Date.now();
        if (unreadSince === undefined || unreadSince < SENDING_MS) continue;
        const firstKept = await offsetAt(Math.min(Date.now() - keepMs, unreadSince - SENDING_MS));
        const offset = firstKept >= 0n && firstKept < committed ? firstKept : committed;
        if (offset > start)
          await admin.deleteRecords({ topics: [{ name: topic, partitions: [{ partition, offset }] }] });
      }
    },
    signal,
  );
}

async function commitsOf(admin: Admin, group: string, topic: string): Promise<Offsets> {
  const [{ topics }] = await admin.listConsumerGroupOffsets({ groups: [group] });
  const partitions = topics.find(({ name }) => name === topic)?.partitions ?? [];
  return new Map(partitions.map(({ partitionIndex, committedOffset }) => [partitionIndex, committedOffset]));
}
