import { setTimeout as sleep } from "node:timers/promises";
import type { Limits } from "@headwater/model";
import { type ClusterTopicMetadata, Consumer } from "@platformatic/kafka";
import { clientOptions, hasKafkaError, type KafkaConnection, kafkaError } from "./cluster.ts";
import { answerWithin, NoAnswerError } from "./deadline.ts";
import { withFailover } from "./failover.ts";
import { describeTopic, type Fetched, fetchFrom, type Offsets } from "./fetch.ts";
import type { Received } from "./message.ts";
import { partitionOf } from "./publisher.ts";
import { reassemble, receivedFrom } from "./received.ts";

export interface ReaderOptions {
  group: string;
  topic: string;
  /** How long a member can be silent before its partitions go to the others. */
  sessionMs: number;
  limits: Limits;
  /** Whether it matters that only one member at a time has the messages of a key. */
  ownsKeys?: boolean;
  /** The group's place is gone from the topic, so it starts again from the oldest message there. */
  onGap(gap: { partition: number; committed: bigint; resumesAt: bigint }): void;
}

/** A stretch of time in which a member reads the same partitions. */
export interface Term {
  partitions: number[];
}

export interface Batch {
  term: Term;
  /** Large ones are put together one at a time, as they are asked for. */
  messages: AsyncIterable<Received>;
  /** The offsets that follow it. */
  next: Offsets;
  /** Whether its term does, as far as this member has heard. */
  lasts(): boolean;
  /**
   * Marks all before those as done. False if another member may have the same work: the term is over, or the topic has
   * grown and a key that this reader owned belongs to another partition.
   */
  commit(upTo?: Offsets): Promise<boolean>;
}

interface Member {
  consumer: Consumer;
  sever(): void;
  /** The topic as it was when this member last asked to join. */
  joinedTo?: ClusterTopicMetadata;
  failure?: unknown;
  /** When its fetches began to fail. */
  stalledAt?: number;
  seat?: Seat;
}

interface Seat {
  term: Term;
  generation: number;
  /** How many partitions the group has shared out. */
  shared: number;
  position: Offsets;
  committed: Offsets;
}

type Place = Pick<Received, "key" | "partition">;

const IDLE_MS = 100;
/** For a leave, and for a reading that a scrape waits on. */
const BRIEF_MS = 2000;
/** Beyond a session, which is as long as a join can hold up a connection. */
const PATIENCE_MS = 10_000;
/** By default, a cluster replaces a leader sooner. */
const ELECTION_MS = 20_000;

/** A member of a consumer group that reads one topic a batch at a time, and commits only when told to. */
export class GroupReader {
  #member: Member | undefined;
  /** Of a member that lost touch with the group. Under a new id, it would have to wait out its own old session. */
  #lostId: string | null = null;

  constructor(
    private readonly connection: KafkaConnection,
    private readonly options: ReaderOptions,
  ) {}

  /** After an error, here or among a batch's messages, the next call joins anew and reads on from the last commit. */
  async poll(signal?: AbortSignal): Promise<Batch> {
    // A stop does not wait for a join, or for a broker that hangs.
    let cutOff: NodeJS.Timeout | undefined;
    const hurry = (): void => {
      cutOff = setTimeout(() => this.close(), BRIEF_MS);
    };
    signal?.addEventListener("abort", hurry);
    try {
      const member = this.#member ?? this.#newMember();
      const { topic, limits, ownsKeys } = this.options;
      await this.#ask(this.#join(member));
      const seat = await this.#seat(member);
      const from = seat.position;
      const fetched = await this.#fetch(member, from);
      if (from.size === 0) await sleep(5 * IDLE_MS);
      const next = new Map(from);
      for (const one of fetched) if (one.next !== undefined) next.set(one.partition, one.next);
      seat.position = next;
      const owned: Place[] = [];
      return {
        term: seat.term,
        messages: this.#whole(
          member.consumer,
          receivedFrom(topic, fetched, from, limits),
          ownsKeys ? owned : undefined,
        ),
        next,
        lasts: () => this.#lasts(member, seat),
        commit: async (upTo = next) => (await this.#commit(member, seat, upTo)) && this.#stillOwns(member, owned),
      };
    } catch (error) {
      throw this.#fail(error);
    } finally {
      signal?.removeEventListener("abort", hurry);
      clearTimeout(cutOff);
    }
  }

  /**
   * How many messages of this member's partitions are not yet committed. Unknown while it is not in the group.
   * Whoever has partition 0 answers for new partitions too, until they are shared out.
   */
  async lag(): Promise<number | undefined> {
    const seat = this.#member?.seat;
    const ends = await answerWithin(BRIEF_MS, this.ends()).catch(() => undefined);
    if (!ends || !seat) return undefined;
    const own = [...seat.committed].map(([at, offset]) => (ends[at] ?? offset) - offset);
    const unshared = seat.committed.has(0) ? ends.slice(seat.shared) : [];
    return Number([...own, ...unshared].reduce((sum, count) => sum + count, 0n));
  }

  /** For each partition, the offset that its next message will have. */
  async ends(): Promise<bigint[]> {
    const { topic } = this.options;
    const ends = (await this.#member?.consumer.listOffsets({ topics: [topic] }))?.get(topic);
    if (!ends) throw new Error("This reader is not in its group.");
    return ends;
  }

  /** Leaves the group. */
  async close(): Promise<void> {
    const member = this.#member;
    if (!member) return;
    if (member.failure) return void this.#fail(member.failure);
    this.#member = undefined;
    member.failure = new Error("This reader has left its group.");
    await answerWithin(BRIEF_MS, member.consumer.close()).catch(() => {});
    // The client forgets its id only once the group has let it go.
    this.#lostId = member.consumer.memberId;
    member.sever();
  }

  /** Drops the client, and keeps its place in the group for the next. */
  #fail(error: unknown): Error {
    const member = this.#member;
    if (member) {
      this.#member = undefined;
      this.#lostId = member.consumer.memberId;
      member.failure ??= error;
      member.sever();
      // With no connection left, this only stops its heartbeats.
      member.consumer.close().catch(() => {});
    }
    return kafkaError(error);
  }

  /** Gives nothing while a partition gets another leader. That is no reason for the group to share out its work anew. */
  async #fetch(member: Member, from: Offsets): Promise<Fetched[]> {
    try {
      const fetched = await this.#ask(fetchFrom(member.consumer, this.options.topic, from));
      member.stalledAt = undefined;
      return fetched;
    } catch (error) {
      member.stalledAt ??= performance.now();
      const isOverdue = error instanceof NoAnswerError || performance.now() - member.stalledAt > ELECTION_MS;
      if (isOverdue || member.failure || hasKafkaError(error, "OFFSET_OUT_OF_RANGE")) throw error;
      member.consumer.clearMetadata();
      await sleep(2 * IDLE_MS);
      return [];
    }
  }

  #ask<Result>(asking: Promise<Result>): Promise<Result> {
    return answerWithin(this.options.sessionMs + PATIENCE_MS, asking);
  }

  /** A new client each time, since one never looks for its group's coordinator again. */
  #newMember(): Member {
    const { group, topic, sessionMs } = this.options;
    const options = clientOptions(this.connection);
    const consumer = new Consumer({
      ...options,
      groupId: group,
      sessionTimeout: sessionMs,
      rebalanceTimeout: sessionMs,
      heartbeatInterval: Math.min(1000, Math.floor(sessionMs / 4)),
      requestTimeout: sessionMs + 2 * PATIENCE_MS,
    });
    consumer.memberId = this.#lostId;
    const member: Member = { consumer, sever: withFailover(consumer, options) };
    this.#member = member;
    const fail = (error: unknown): void => {
      member.failure = error;
    };
    consumer.on("error", fail).on("consumer:heartbeat:error", ({ error }) => fail(error));
    consumer.topics.track(topic);
    return member;
  }

  /** Joins at first, and again when the topic has grown: only a join has the new partitions shared out. */
  async #join(member: Member): Promise<void> {
    const { consumer, joinedTo } = member;
    const topic = await describeTopic(consumer, this.options.topic);
    if (joinedTo && joinedTo.id !== topic.id) throw new Error(`The topic ${this.options.topic} was made anew.`);
    if (joinedTo?.partitionsCount === topic.partitionsCount) return;
    // One that is not active is joining already.
    if (joinedTo && !consumer.isActive()) return;
    member.joinedTo = topic;
    await consumer.joinGroup({});
  }

  async #seat(member: Member): Promise<Seat> {
    const { consumer } = member;
    const deadline = performance.now() + 3 * this.options.sessionMs;
    while (!member.failure && !consumer.isActive()) {
      if (performance.now() > deadline) throw new Error("The group has not finished rebalancing.");
      await sleep(IDLE_MS);
    }
    if (member.failure) throw member.failure;
    const generation = consumer.generationId;
    if (member.seat?.generation === generation) return member.seat;
    const partitions = consumer.assignments?.[0]?.partitions ?? [];
    const { partitionsCount: shared } = await this.#ask(describeTopic(consumer, this.options.topic, true));
    const position = await this.#ask(this.#committed(consumer, partitions));
    member.seat = { term: { partitions }, generation, shared, position, committed: position };
    return member.seat;
  }

  async #committed(consumer: Consumer, partitions: number[]): Promise<Offsets> {
    const { topic, onGap } = this.options;
    if (partitions.length === 0) return new Map();
    const [commits, starts, ends] = [
      await consumer.listCommittedOffsets({ topics: [{ topic, partitions }] }),
      await consumer.listOffsets({ topics: [topic], timestamp: -2n }),
      await consumer.listOffsets({ topics: [topic] }),
    ].map((offsets) => offsets.get(topic) ?? []);
    return new Map(
      partitions.map((partition) => {
        const [committed = -1n, resumesAt] = [commits[partition], starts[partition]];
        if (committed >= resumesAt && committed <= ends[partition]) return [partition, committed];
        if (committed >= 0n) onGap({ partition, committed, resumesAt });
        return [partition, resumesAt];
      }),
    );
  }

  async *#whole(consumer: Consumer, messages: Iterable<Received>, places?: Place[]): AsyncGenerator<Received> {
    try {
      for (const message of messages) {
        // A copy, or the key would keep its whole batch in memory.
        if (!message.isBatch) places?.push({ key: Buffer.from(message.key), partition: message.partition });
        yield await this.#ask(reassemble(consumer, message, this.options.limits));
      }
    } catch (error) {
      throw this.#fail(error);
    }
  }

  #lasts(member: Member, { generation }: Seat): boolean {
    return !member.failure && member.consumer.isActive() && member.consumer.generationId === generation;
  }

  async #stillOwns({ consumer }: Member, places: Place[]): Promise<boolean> {
    if (places.length === 0) return true;
    const topic = await this.#ask(describeTopic(consumer, this.options.topic, true)).catch(() => undefined);
    return !!topic && places.every(({ key, partition }) => partitionOf(key, topic.partitionsCount) === partition);
  }

  async #commit(member: Member, seat: Seat, next: Offsets): Promise<boolean> {
    const lasts = (): boolean => this.#lasts(member, seat);
    const offsets = [...next]
      .filter(([partition, offset]) => offset !== seat.committed.get(partition))
      .map(([partition, offset]) => ({ topic: this.options.topic, partition, offset, leaderEpoch: -1 }));
    if (!lasts() || offsets.length === 0) return lasts();
    try {
      await this.#ask(member.consumer.commit({ offsets }));
    } catch (error) {
      member.failure = error;
      return false;
    }
    seat.committed = next;
    return lasts();
  }
}
