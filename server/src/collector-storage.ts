import { InputError } from "@headwater/model";
import { type Database, databaseOn, lateEngine, prepareStore, StoreUnavailableError } from "@headwater/store";
import type { Logger } from "pino";
import type { KafkaOptions } from "./pipeline/kafka/options.ts";
import { readSecret } from "./secret-file.ts";
import { openEngine, openStorage, type StorageOptions } from "./storage.ts";

/**
 * A collector needs only the secret and the keys. If ClickHouse is away at its start, it goes by the copy of the keys
 * in Kafka until that is back, as one that was already running goes by those that it knows.
 */
export async function openCollectorStorage(
  options: StorageOptions,
  kafka: KafkaOptions,
  log: Logger,
): Promise<Database> {
  try {
    return await openStorage(options, true);
  } catch (error) {
    if (!(error instanceof InputError && error.cause instanceof StoreUnavailableError)) throw error;
    const refusal = (reason: string): Error =>
      new InputError(`${error.message} A collector can start without it, but ${reason}`);
    const secret = options.secret ?? readSecret(options.dataDir);
    if (!secret) throw refusal("HEADWATER_SECRET is not set.");
    const engine = lateEngine(
      () => openEngine(options),
      (opened) => prepareStore(opened, secret),
    );
    const database = await databaseOn(engine, { secret, shared: true });
    const copy = await (await import("./pipeline/kafka/index.ts")).copiedKeys(kafka, database);
    if (typeof copy === "string") throw refusal(copy);
    log.warn({ err: error }, "ClickHouse is away. Until it is back, senders are admitted by the keys copied to Kafka.");
    return {
      ...database,
      keys: { ...database.keys, all: firstFrom(copy.keys, database.keys.all) },
      endedSessions: { ...database.endedSessions, all: firstFrom(copy.endedSessions, database.endedSessions.all) },
    };
  }
}

/** The start reads the copy. Later reads ask the store, and fail while it is away. */
function firstFrom<Row>(copy: Row[], read: () => Promise<Row[]>): () => Promise<Row[]> {
  const unread = [copy];
  return async () => unread.pop() ?? read();
}
