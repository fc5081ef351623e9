import {
  type Admin,
  ConfigResourceTypes,
  ConfigSources,
  IncrementalAlterConfigOperationTypes,
} from "@platformatic/kafka";
import { asAdmin, hasKafkaError, type KafkaConnection, kafkaError } from "./cluster.ts";
import { describeTopic } from "./fetch.ts";

export interface TopicPlan {
  name: string;
  partitions: number;
  /** Kafka is to drop nothing from it. `trimTopic` does that, once it is read. */
  keepUntilRead?: boolean;
  /** Kafka is to keep only the last message of each key. */
  compacted?: boolean;
  /** If it exists, it is somebody else's. */
  foreign?: boolean;
}

/** A century, and not -1, to tell it from the choice of an operator who wants every message kept. */
export const UNTIL_READ_MS = `${36_500 * 24 * 3600 * 1000}`;
const UNTIL_READ = [
  { name: "retention.ms", value: UNTIL_READ_MS },
  { name: "retention.bytes", value: "-1" },
];
const COMPACTED = { name: "cleanup.policy", value: "compact" };
const USUAL_REPLICAS = 3;

/** Makes those that do not exist. Gives a warning for each thing about the others that could lose messages. */
export function ensureTopics(
  connection: KafkaConnection & { replicas?: number },
  plans: TopicPlan[],
  signal?: AbortSignal,
): Promise<string[]> {
  return asAdmin(
    connection,
    async (admin) => {
      const existing = await admin.listTopics();
      const replicas = connection.replicas ?? (await clustersReplicas(admin));
      const warnings: string[] = [];
      for (const plan of plans) {
        if (!existing.includes(plan.name)) await create(admin, plan, replicas);
        else if (!plan.foreign) warnings.push(...(await review(admin, plan, replicas)));
      }
      return warnings;
    },
    signal,
  );
}

export const listTopics = (connection: KafkaConnection): Promise<string[]> =>
  asAdmin(connection, (admin) => admin.listTopics());

/** The settings that the topic has of its own, and not from the broker. */
export async function settingsOf(admin: Admin, topic: string): Promise<Map<string, string | null | undefined>> {
  const resources = [{ resourceType: ConfigResourceTypes.TOPIC, resourceName: topic, configurationKeys: null }];
  const [{ configs }] = await admin.describeConfigs({ resources });
  const own = configs.filter(({ configSource }) => configSource === ConfigSources.TOPIC_CONFIG);
  return new Map(own.map(({ name, value }) => [name, value]));
}

/** As many as the cluster keeps of its groups' offsets. Its default for topics is 1 even where there are many brokers. */
async function clustersReplicas(admin: Admin): Promise<number> {
  const [broker] = (await admin.metadata({ topics: [] })).brokers.keys();
  const configurationKeys = ["offsets.topic.replication.factor"];
  const resources = [{ resourceType: ConfigResourceTypes.BROKER, resourceName: `${broker}`, configurationKeys }];
  // Hosted clusters, and those with ACLs, may not tell.
  const described = await admin.describeConfigs({ resources }).catch(() => []);
  return Number(described[0]?.configs[0]?.value ?? USUAL_REPLICAS);
}

async function create(
  admin: Admin,
  { name, partitions, keepUntilRead, compacted }: TopicPlan,
  replicas: number,
): Promise<void> {
  const inSync = { name: "min.insync.replicas", value: `${Math.min(replicas, 2)}` };
  const configs = [inSync, ...(keepUntilRead ? UNTIL_READ : []), ...(compacted ? [COMPACTED] : [])];
  await admin.createTopics({ topics: [name], partitions, replicas, configs }).catch((error) => {
    if (!hasKafkaError(error, "TOPIC_ALREADY_EXISTS")) throw error;
  });
}

async function review(admin: Admin, { name, keepUntilRead }: TopicPlan, replicas: number): Promise<string[]> {
  const warnings: string[] = [];
  try {
    const { partitions } = await describeTopic(admin, name);
    if (partitions.some((partition) => partition.replicas.length < replicas))
      warnings.push(`${name} has fewer than ${replicas} replicas. Add some, or give --kafka-replicas.`);
    if (keepUntilRead) await replaceDefaultRetention(admin, name);
  } catch (error) {
    warnings.push(`The retention of ${name} could not be checked or set (${kafkaError(error).message}).`);
  }
  return warnings;
}

async function replaceDefaultRetention(admin: Admin, topic: string): Promise<void> {
  const own = await settingsOf(admin, topic);
  if (UNTIL_READ.some(({ name }) => own.has(name))) return;
  const configs = UNTIL_READ.map((setting) => ({
    ...setting,
    configOperation: IncrementalAlterConfigOperationTypes.SET,
  }));
  const resources = [{ resourceType: ConfigResourceTypes.TOPIC, resourceName: topic, configs }];
  await admin.incrementalAlterConfigs({ resources });
}
