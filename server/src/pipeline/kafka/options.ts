import type { KafkaConnection } from "@headwater/collector/kafka";

export interface KafkaOptions extends KafkaConnection {
  /** It starts the names of our topics and consumer groups. */
  prefix: string;
  /** Of the topics that we make. */
  partitions: number;
  replicas?: number;
  sessionMs: number;
  /** Topics that others write OTLP to. */
  otlpTopics: { topic: string; project: string }[];
}
