import { defaultPartitioner, ProduceAcks, type ProduceResult, Producer } from "@platformatic/kafka";
import { clientOptions, type KafkaConnection, kafkaError } from "./cluster.ts";
import { answerWithin, NoAnswerError } from "./deadline.ts";
import { withFailover } from "./failover.ts";
import { type Message, PIECE_HEADER, PIECES_HEADER } from "./message.ts";

/** A broker's default limit is 1 MiB, and it holds for all that one request brings to a partition. */
export const MESSAGE_BYTES = 900 * 1024;
/** More than a record's framing and our headers take. */
const OVERHEAD_BYTES = 200;
/** Under the ten seconds that exporters wait, so that they hear the refusal. */
const ANSWER_MS = 8000;

/** Where a publisher sends a key, in a topic of so many partitions. */
export const partitionOf = (key: Buffer, partitions: number): number =>
  defaultPartitioner({ topic: "" }, key) % partitions;

export class Publisher {
  #client: { producer: Producer; sever(): void } | undefined;
  #closed = false;

  constructor(private readonly connection: KafkaConnection) {}

  /** Resolves once all in-sync replicas have every message, of whatever size. */
  async publish(topic: string, messages: Message[]): Promise<void> {
    let batch: Message[] = [];
    let room = MESSAGE_BYTES;
    for (const message of messages) {
      if (message.value.length > MESSAGE_BYTES) {
        await this.#sendInPieces(topic, message);
        continue;
      }
      const bytes = sizeOf(message);
      if (bytes > room && batch.length > 0) {
        await this.#send(topic, batch);
        [batch, room] = [[], MESSAGE_BYTES];
      }
      batch.push(message);
      room -= bytes;
    }
    if (batch.length > 0) await this.#send(topic, batch);
  }

  async checkReachable(topic: string): Promise<void> {
    await this.#ask((producer) => producer.metadata({ topics: [topic], forceUpdate: true }));
  }

  /** What is still being sent fails. */
  async close(): Promise<void> {
    this.#closed = true;
    this.#client?.sever();
  }

  /** All go to the partition of the first, even if the topic gains partitions meanwhile. */
  async #sendInPieces(topic: string, { key, value, headers }: Message): Promise<void> {
    let partition: number | undefined;
    const places: string[] = [];
    for (let from = 0; from < value.length; from += MESSAGE_BYTES) {
      const piece = { key, value: value.subarray(from, from + MESSAGE_BYTES), headers: { [PIECE_HEADER]: "1" } };
      const { offsets = [] } = await this.#send(topic, [piece], partition);
      partition = offsets[0].partition;
      places.push(`${offsets[0].offset}`);
    }
    const list = { key, value: Buffer.alloc(0), headers: { ...headers, [PIECES_HEADER]: places.join() } };
    await this.#send(topic, [list], partition);
  }

  #send(topic: string, batch: Message[], partition?: number): Promise<ProduceResult> {
    const messages = batch.map(({ key, value, headers }) => ({
      topic,
      partition,
      key,
      value,
      headers: new Map(Object.entries(headers).map(([name, text]) => [Buffer.from(name), Buffer.from(text)])),
    }));
    // Given here, since the client overlooks a producer's own `acks`, and would wait for the leader alone.
    return this.#ask((producer) => producer.send({ messages, acks: ProduceAcks.ALL }));
  }

  async #ask<Result>(act: (producer: Producer) => Promise<Result>): Promise<Result> {
    if (this.#closed) throw new Error("Kafka: The publisher is closed.");
    if (!this.#client) {
      // Not idempotent: a record that arrives twice is stored once anyway.
      const options = clientOptions(this.connection);
      const producer = new Producer({ ...options, compression: "lz4" });
      this.#client = { producer, sever: withFailover(producer, options) };
    }
    const client = this.#client;
    try {
      return await answerWithin(ANSWER_MS, act(client.producer));
    } catch (error) {
      client.producer.clearMetadata();
      if (error instanceof NoAnswerError && this.#client === client) {
        this.#client = undefined;
        client.sever();
      }
      throw kafkaError(error);
    }
  }
}

function sizeOf({ key, value, headers }: Message): number {
  return Object.values(headers).reduce(
    (sum, text) => sum + Buffer.byteLength(text),
    key.length + value.length + OVERHEAD_BYTES,
  );
}
