// The flags that say where Kafka is.
import { DEFAULT_PROJECT, InputError, ProjectName, topicsOf } from "@headwater/model";
import type { KafkaOptions } from "@headwater/server";
import { type Command, InvalidArgumentError } from "commander";
import { readPem } from "../files/text-file.ts";
import { commaList, notEmpty, oneOf, setting, wholeNumber, withGroup } from "./common.ts";

const MECHANISMS = ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] as const;

export interface KafkaFlags {
  kafkaBrokers?: string[];
  kafkaPrefix: string;
  kafkaPartitions: number;
  kafkaReplicas?: number;
  kafkaSessionSeconds: number;
  kafkaOtlpTopics?: KafkaOptions["otlpTopics"];
  kafkaTls?: "on" | "off";
  kafkaCa?: string;
  kafkaCert?: string;
  kafkaCertKey?: string;
  kafkaUser?: string;
  kafkaSasl: (typeof MECHANISMS)[number];
}

export function withKafka(command: Command): Command {
  return withGroup(command, "Kafka:", [
    setting("--kafka-brokers <host:port,...>", "put Kafka in front of the store", commaList(broker), undefined),
    setting("--kafka-prefix <name>", "starts the names of topics and groups", topicName, "headwater"),
    setting("--kafka-partitions <n>", "of the topics, if they have to be made", wholeNumber(1, 10_000), 12),
    setting("--kafka-replicas <n>", "likewise (default: as for the groups' offsets)", wholeNumber(1, 100), undefined),
    setting("--kafka-session-seconds <n>", "the silence after which a copy's work moves on", wholeNumber(1, 1800), 15),
    setting("--kafka-otlp-topics <topic=project,...>", "others' topics of OTLP to read", commaList(binding), undefined),
    setting("--kafka-tls <on|off>", "--kafka-ca and --kafka-cert turn it on too", oneOf(["on", "off"]), undefined),
    setting("--kafka-ca <file>", "the authorities to trust, in PEM", notEmpty, undefined),
    setting("--kafka-cert <file>", "a client certificate, in PEM", notEmpty, undefined),
    setting("--kafka-cert-key <file>", "that certificate's key, in PEM", notEmpty, undefined),
    setting("--kafka-user <name>", "for SASL; its password is HEADWATER_KAFKA_PASSWORD", notEmpty, undefined),
    setting("--kafka-sasl <mechanism>", MECHANISMS.join(", "), oneOf(MECHANISMS), "SCRAM-SHA-512"),
  ]);
}

export function kafkaOf(flags: KafkaFlags): KafkaOptions | undefined {
  const { kafkaBrokers: brokers, kafkaPrefix: prefix, kafkaOtlpTopics: otlpTopics = [] } = flags;
  if (!brokers && otlpTopics.length > 0) throw new InputError("--kafka-otlp-topics needs --kafka-brokers.");
  if (!brokers) return undefined;
  for (const [at, { topic }] of otlpTopics.entries()) {
    if (otlpTopics.findIndex((other) => other.topic === topic) < at)
      throw new InputError(`--kafka-otlp-topics names ${topic} twice. A topic belongs to one project.`);
    if (Object.values(topicsOf({ prefix })).includes(topic))
      throw new InputError(`--kafka-otlp-topics names ${topic}, which is one of Headwater's own.`);
  }
  const { kafkaPartitions: partitions, kafkaReplicas: replicas } = flags;
  return {
    brokers,
    prefix,
    partitions,
    replicas,
    sessionMs: 1000 * flags.kafkaSessionSeconds,
    otlpTopics,
    tls: tlsOf(flags),
    sasl: saslOf(flags),
  };
}

function tlsOf({ kafkaTls, kafkaCa, kafkaCert, kafkaCertKey, kafkaUser, kafkaSasl }: KafkaFlags): KafkaOptions["tls"] {
  if (!kafkaCert !== !kafkaCertKey) throw new InputError("--kafka-cert and --kafka-cert-key go together.");
  if (kafkaTls === "on" || kafkaCa || kafkaCert)
    return { ca: readPem(kafkaCa), cert: readPem(kafkaCert), key: readPem(kafkaCertKey) };
  if (kafkaUser !== undefined && kafkaSasl === "PLAIN" && kafkaTls !== "off")
    throw new InputError(
      "--kafka-sasl PLAIN would send the password in the clear. " +
        "Give --kafka-tls on, or --kafka-tls off if something else encrypts the connection.",
    );
  return undefined;
}

function saslOf({ kafkaUser: username, kafkaSasl: mechanism }: KafkaFlags): KafkaOptions["sasl"] {
  if (username === undefined) return undefined;
  const password = process.env.HEADWATER_KAFKA_PASSWORD;
  if (!password) throw new InputError("--kafka-user needs a password in HEADWATER_KAFKA_PASSWORD.");
  return { mechanism, username, password };
}

function broker(text: string): string {
  if (!/^([\w.-]+|\[[\da-f:]+\]):\d{1,5}$/i.test(text)) throw new InvalidArgumentError("Give each as host:port.");
  return text;
}

function topicName(text: string): string {
  if (!/^[\w.-]{1,200}$/.test(text)) throw new InvalidArgumentError("A topic's name has letters, digits, . - and _.");
  return text;
}

function binding(text: string): KafkaOptions["otlpTopics"][number] {
  const [topic, project = DEFAULT_PROJECT] = text.split(/=(.*)/s);
  const { error } = ProjectName.safeParse(project);
  if (error) throw new InvalidArgumentError(`${error.issues[0].message}.`);
  return { topic: topicName(topic), project };
}
