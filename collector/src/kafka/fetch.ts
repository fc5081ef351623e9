// The client's own fetch decodes a whole reply at once, so one bad batch would fail all the others, and for ever.
import {
  type Base,
  type BaseOptions,
  type ClusterTopicMetadata,
  createAPI,
  FetchIsolationLevels,
  fetchV12,
  type Reader,
  ResponseError,
} from "@platformatic/kafka";
import { type RecordBatch, splitBatches } from "./record-batch.ts";

export type Client = Pick<Base<BaseOptions>, "connections" | "metadata">;

/** By partition. */
export type Offsets = Map<number, bigint>;

export interface Fetched {
  partition: number;
  /** Those of aborted transactions are left out. */
  batches: RecordBatch[];
  /** Where to fetch from next, if that has moved. */
  next?: bigint;
}

const WAIT_MS = 500;
const FETCH_BYTES = 4 * 2 ** 20;
const fetchApi = createAPI(fetchV12.api.key, fetchV12.api.version, fetchV12.createRequest, readReply);

/** From the client's cache, which is a few seconds old at most, unless `forceUpdate`. */
export async function describeTopic(client: Client, topic: string, forceUpdate = false): Promise<ClusterTopicMetadata> {
  return (await client.metadata({ topics: [topic], forceUpdate })).topics.get(topic) as ClusterTopicMetadata;
}

/** What the partitions hold from those offsets on. It waits a little if there is nothing yet. */
export async function fetchFrom(client: Client, topic: string, from: Offsets, bytes = FETCH_BYTES): Promise<Fetched[]> {
  const { partitions } = await describeTopic(client, topic);
  const { brokers } = await client.metadata({ topics: [topic] });
  // A broker fills its reply from the front, so in a fixed order the last partitions could starve.
  const wanted = [...from].sort(() => Math.random() - 0.5);
  const replies = [...new Set(wanted.map(([partition]) => partitions[partition].leader))].map(async (leader) => {
    const broker = brokers.get(leader);
    if (!broker) throw new Error(`A partition of ${topic} has no leader.`);
    const led = wanted
      .filter(([partition]) => partitions[partition].leader === leader)
      .map(([partition, fetchOffset]) => ({
        partition,
        fetchOffset,
        partitionMaxBytes: bytes,
        currentLeaderEpoch: -1,
        lastFetchedEpoch: -1,
      }));
    const [connection, topics] = [await client.connections.get(broker), [{ topicId: topic, partitions: led }]];
    return fetchApi.async(connection, WAIT_MS, 1, bytes, FetchIsolationLevels.READ_COMMITTED, 0, -1, topics, [], "");
  });
  return (await Promise.all(replies)).flat();
}

/** The batch that holds an offset. A broker sends the first whatever its size. */
export async function batchAt(
  client: Client,
  topic: string,
  partition: number,
  offset: bigint,
): Promise<RecordBatch | undefined> {
  return (await fetchFrom(client, topic, new Map([[partition, offset]]), 1))[0]?.batches[0];
}

function readReply(_correlationId: number, apiKey: number, version: number, reader: Reader): Fetched[] {
  const checkErrorCode = (): void => {
    const code = reader.readInt16();
    if (code !== 0) throw new ResponseError(apiKey, version, { "/": [code, null] }, {});
  };
  const readPartition = (): Fetched => {
    const partition = reader.readInt32();
    checkErrorCode();
    reader.skip(24); // Three offsets of the log's ends.
    const aborted = reader.readArray(() => ({ producer: reader.readInt64(), from: reader.readInt64() }));
    reader.skip(4); // The preferred replica.
    const batches = splitBatches(reader.readNullableBytes() ?? Buffer.alloc(0));
    return { partition, batches: committed(batches, aborted), next: batches.at(-1)?.nextOffset };
  };
  reader.skip(4); // The throttle time.
  checkErrorCode();
  reader.skip(4); // The session.
  return reader
    .readArray(() => {
      reader.readString();
      return reader.readArray(readPartition);
    })
    .flat();
}

/** An aborted transaction runs from its first offset to its producer's next marker. */
function committed(batches: RecordBatch[], aborted: { producer: bigint; from: bigint }[]): RecordBatch[] {
  const ahead = aborted.toSorted((a, b) => Number(b.from - a.from));
  const aborting = new Set<bigint>();
  return batches.filter(({ firstOffset, header }) => {
    for (let next = ahead.at(-1); next && next.from <= firstOffset; next = ahead.at(-1)) {
      aborting.add(next.producer);
      ahead.pop();
    }
    if (header?.endsTransaction) aborting.delete(header.producer);
    return !header || !(header.endsTransaction || aborting.has(header.producer));
  });
}
