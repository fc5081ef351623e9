import { type Consumer, IS_CONTROL } from "@platformatic/kafka";
import { hasKafkaError } from "./cluster.ts";
import { headersOf, PIECES_HEADER, type Received } from "./message.ts";

/** By partition. */
export type Offsets = Map<number, bigint>;

export interface Fetched {
  messages: Received[];
  /** Where to fetch from next. */
  next: Offsets;
}

const WAIT_MS = 500;
const FETCH_BYTES = 4 * 2 ** 20;

/** What the partitions hold from those offsets on. It waits a little if there is nothing yet. */
export async function fetchFrom(
  consumer: Consumer,
  topic: string,
  from: Offsets,
  bytes = FETCH_BYTES,
): Promise<Fetched> {
  const { id, partitions } = (await consumer.metadata({ topics: [topic] })).topics.get(topic) ?? missing(topic);
  // A broker fills its reply from the front, so in a fixed order the last partitions could starve.
  const wanted = [...from].sort(() => Math.random() - 0.5);
  const leaders = new Set(wanted.map(([partition]) => partitions[partition].leader));
  const replies = await Promise.all(
    [...leaders].map((node) => {
      const led = wanted
        .filter(([partition]) => partitions[partition].leader === node)
        .map(([partition, fetchOffset]) => ({
          partition,
          fetchOffset,
          partitionMaxBytes: bytes,
          currentLeaderEpoch: -1,
          lastFetchedEpoch: -1,
        }));
      return consumer.fetch({
        node,
        maxWaitTime: WAIT_MS,
        maxBytes: bytes,
        topics: [{ topicId: id, partitions: led }],
      });
    }),
  );
  const fetched: Fetched = { messages: [], next: new Map(from) };
  const answers = replies.flatMap((reply) => reply.responses).flatMap((response) => response.partitions);
  for (const { partitionIndex: partition, records: batches = [] } of answers) {
    for (const { firstOffset, lastOffsetDelta, attributes, records } of batches) {
      for (const { offsetDelta, key, value, headers } of attributes & IS_CONTROL ? [] : records) {
        const offset = firstOffset + BigInt(offsetDelta);
        // A batch comes whole, even if it begins before the offset that was asked for.
        if (offset < (from.get(partition) as bigint)) continue;
        const message = { key: key ?? Buffer.alloc(0), value: value ?? Buffer.alloc(0), headers: headersOf(headers) };
        fetched.messages.push({ ...message, topic, partition, offset });
      }
      fetched.next.set(partition, firstOffset + BigInt(lastOffsetDelta) + 1n);
    }
  }
  return fetched;
}

function missing(topic: string): never {
  throw new Error(`The topic ${topic} does not exist.`);
}

/** Gives a message that was sent in pieces its value back. */
export async function reassemble(consumer: Consumer, message: Received): Promise<Received> {
  const { [PIECES_HEADER]: places, ...headers } = message.headers;
  if (places === undefined) return message;
  const pieces: Buffer[] = [];
  for (const place of places.split(",")) {
    const piece = await pieceAt(consumer, message, place);
    if (!piece) return { ...message, headers, damage: "A piece of it is no longer in the topic." };
    pieces.push(piece);
  }
  return { ...message, headers, value: Buffer.concat(pieces) };
}

async function pieceAt(
  consumer: Consumer,
  { topic, partition, offset }: Received,
  place: string,
): Promise<Buffer | undefined> {
  if (!/^\d{1,18}$/.test(place) || BigInt(place) >= offset) return undefined;
  try {
    // A broker sends the first batch whatever its size.
    const { messages } = await fetchFrom(consumer, topic, new Map([[partition, BigInt(place)]]), 1);
    if (messages.length === 0) throw new Error("A piece of a message could not be read yet.");
    return messages[0].offset === BigInt(place) ? messages[0].value : undefined;
  } catch (error) {
    if (hasKafkaError(error, "OFFSET_OUT_OF_RANGE")) return undefined;
    throw error;
  }
}
