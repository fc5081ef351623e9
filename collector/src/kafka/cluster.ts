// This folder is all that knows the client library. It is not kafkajs, whose idle connections take a twentieth of a
// core, and which reads no batch compressed with snappy or lz4.
import { InputError } from "@headwater/model";
import { Admin, type BaseOptions, type GenericError, type SASLOptions } from "@platformatic/kafka";

export interface KafkaConnection {
  /** Each as `host:port`. */
  brokers: string[];
  /** In PEM. With no `ca`, Node's own authorities are trusted. */
  tls?: { ca?: string; cert?: string; key?: string };
  sasl?: Pick<SASLOptions, "mechanism"> & { username: string; password: string };
}

export function clientOptions({ brokers, tls, sasl }: KafkaConnection): BaseOptions {
  // Callers do the patient retrying. The library's one retry is for a connection that has gone stale.
  const patience = { retries: 1, retryDelay: 100, timeout: 10_000 };
  return { clientId: "headwater", bootstrapBrokers: brokers, ...patience, ...(tls && { tls }), ...(sasl && { sasl }) };
}

/** The library wraps errors in layers, and only the innermost says what happened. */
export function kafkaError(error: unknown): Error {
  let inner = error as Error & { errors?: Error[] };
  for (let next: unknown = inner; next instanceof Error; next = inner.errors?.at(-1) ?? inner.cause) inner = next;
  return new Error(`Kafka: ${inner.message}`);
}

export const hasKafkaError = (error: unknown, id: string): boolean => !!(error as GenericError).findBy?.("apiId", id);

export interface TopicPlan {
  name: string;
  partitions: number;
  keepForever?: boolean;
}

const MOST_REPLICAS = 3;

/** Makes those that do not exist, and leaves the others as they are. */
export async function ensureTopics(connection: KafkaConnection, plans: TopicPlan[]): Promise<void> {
  const admin = new Admin(clientOptions(connection));
  try {
    const existing = await admin.listTopics();
    const replicas = Math.min((await admin.metadata({ topics: [] })).brokers.size, MOST_REPLICAS);
    for (const { name, partitions, keepForever } of plans.filter((plan) => !existing.includes(plan.name))) {
      const configs = [
        { name: "min.insync.replicas", value: `${Math.min(replicas, 2)}` },
        ...(keepForever ? [{ name: "retention.ms", value: "-1" }] : []),
      ];
      await admin.createTopics({ topics: [name], partitions, replicas, configs }).catch((error) => {
        if (!hasKafkaError(error, "TOPIC_ALREADY_EXISTS")) throw error;
      });
    }
  } catch (error) {
    const brokers = connection.brokers.join(", ");
    throw new InputError(`The brokers at ${brokers} cannot be used (${kafkaError(error).message}); check --kafka-*.`);
  } finally {
    await admin.close();
  }
}
