import { DEFAULT_LIMITS } from "@headwater/model";
import { asAdmin, type KafkaConnection } from "./cluster.ts";
import { fetchFrom } from "./fetch.ts";
import type { Received } from "./message.ts";
import { reassemble, receivedFrom } from "./received.ts";

const LATEST = -1n;

/** Of a topic with one partition, if that exists and has any. */
export function lastMessage(connection: KafkaConnection, topic: string): Promise<Received | undefined> {
  return asAdmin(connection, async (admin) => {
    if (!(await admin.listTopics()).includes(topic)) return undefined;
    const topics = [{ name: topic, partitions: [{ partitionIndex: 0, timestamp: LATEST }] }];
    const end = (await admin.listOffsets({ topics }))[0].partitions[0].offset;
    if (end === 0n) return undefined;
    const from = new Map([[0, end - 1n]]);
    const last = [...receivedFrom(topic, await fetchFrom(admin, topic, from), from, DEFAULT_LIMITS)].at(-1);
    return last && reassemble(admin, last, DEFAULT_LIMITS);
  });
}
