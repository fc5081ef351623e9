// A copy in Kafka of what admits a sender, for a collector that starts while ClickHouse is away.
import { createHmac, timingSafeEqual } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { ensureTopics, lastMessage, Publisher } from "@headwater/collector/kafka";
import { DEFAULT_PROJECT, topicsOf } from "@headwater/model";
import type { Database, StoredKey } from "@headwater/store";
import type { Logger } from "pino";
import { FORMATS, HEADERS } from "./messages.ts";
import type { KafkaOptions } from "./options.ts";

const PAUSE_MS = 2000;

interface KeyCopy {
  /** Their hashes, and no names, which erasure could not reach here. */
  keys: StoredKey[];
  endedSessions: string[];
}

/** Under the store's secret. So nobody can add a key by writing to Kafka, and a collector learns that its secret is right. */
const macOf = (database: Database, topic: string, value: Buffer): string =>
  createHmac("sha256", database.project(DEFAULT_PROJECT).key("key-copy"))
    .update(`${topic}\n`)
    .update(value)
    .digest("hex");

/** Sends a copy at first and after each change, until the signal. One that overtakes a newer copy is soon followed by that. */
export async function keepKeysCopied(
  kafka: KafkaOptions,
  { database, log, signal }: { database: Database; log: Logger; signal: AbortSignal },
): Promise<void> {
  const topic = topicsOf(kafka).keys;
  const publisher = new Publisher(kafka);
  signal.addEventListener("abort", () => publisher.close());
  let [sent, hasTopic, isFailing] = ["", false, false];

  async function send(text: string): Promise<void> {
    if (!hasTopic) await ensureTopics(kafka, [{ name: topic, partitions: 1, compacted: true }], signal);
    hasTopic = true;
    const value = Buffer.from(text);
    const headers = { [HEADERS.format]: FORMATS.keys, [HEADERS.mac]: macOf(database, topic, value) };
    await publisher.publish(topic, [{ key: Buffer.from("keys"), value, headers }]);
    [sent, isFailing] = [text, false];
  }

  do {
    // That the store is away is logged by others.
    const text = await copyOf(database).then(JSON.stringify, () => sent);
    if (text === sent || signal.aborted) continue;
    await send(text).catch((err) => {
      if (!isFailing && !signal.aborted)
        log.warn({ err, topic }, "The keys cannot be copied to Kafka, for collectors that start without ClickHouse.");
      isFailing = true;
    });
  } while (await sleep(PAUSE_MS, true, { signal }).catch(() => false));
}

async function copyOf(database: Database): Promise<KeyCopy> {
  const keys = (await database.keys.all()).map((key) => ({ ...key, name: key.id, createdBy: "", revokedBy: "" }));
  return {
    keys: keys.sort((a, b) => (a.id < b.id ? -1 : 1)),
    endedSessions: (await database.endedSessions.all()).sort(),
  };
}

/** The newest copy, or why there is none to go by. It asks nothing of the store. */
export async function copiedKeys(kafka: KafkaOptions, database: Database): Promise<KeyCopy | string> {
  const topic = topicsOf(kafka).keys;
  const message = await lastMessage(kafka, topic);
  if (message?.headers[HEADERS.format] !== FORMATS.keys)
    return `${topic} has no copy of the keys yet. A collector or an API process makes one once it has reached ClickHouse.`;
  const [given, due] = [message.headers[HEADERS.mac] ?? "", macOf(database, topic, message.value)].map((mac) =>
    Buffer.from(mac),
  );
  if (given.length === due.length && timingSafeEqual(given, due)) return JSON.parse(`${message.value}`);
  return `the copy of the keys in ${topic} was not made with this HEADWATER_SECRET.`;
}
