// Which of three brokers plays which part, for the topics and groups with a prefix.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Admin } from "@platformatic/kafka";

const IN_SYNC_MS = 120_000;

async function asAdmin({ brokers }, act) {
  const admin = new Admin({ clientId: "test", bootstrapBrokers: brokers.split(",") });
  return act(admin).finally(() => admin.close());
}

const partitionsOf = (kafka, topic) =>
  asAdmin(kafka, async (admin) => (await admin.metadata({ topics: [topic] })).topics.get(topic).partitions);

const coordinatorOf = (kafka, group) =>
  asAdmin(kafka, async (admin) => (await admin.findCoordinator({ keyType: 0, keys: [group] }))[0].nodeId);

const FINDERS = {
  "first-listed broker": ({ nodes }) => nodes[0].id,
  "leader of a partition": async (kafka, prefix) => (await partitionsOf(kafka, `${prefix}.records`))[0].leader,
  "writers' coordinator": (kafka, prefix) => coordinatorOf(kafka, `${prefix}.writers.${prefix}.records`),
  "analyzers' coordinator": (kafka, prefix) => coordinatorOf(kafka, `${prefix}.analyzers`),
  // Clients are told of a random broker as the controller.
  controller: ({ nodes }) =>
    JSON.parse(readFileSync(join(nodes[0].folder, "data", "__cluster_metadata-0", "quorum-state"))).leaderId,
};

export const PARTS = Object.keys(FINDERS);

export async function brokerThatIs(part, kafka, prefix) {
  const id = await FINDERS[part](kafka, prefix);
  return kafka.nodes.find((node) => node.id === id);
}

/** Whether the other brokers have given up on this one, and so have chosen new leaders. */
export async function isDropped(broker, { nodes }) {
  const brokers = nodes.find((node) => node !== broker).fromClients.address;
  return asAdmin({ brokers }, async (admin) => !(await admin.metadata({ topics: [] })).brokers.has(broker.id));
}

/** Resolves once all three have caught up, so that the next fault is the only one. */
export async function untilInSync(kafka, prefix) {
  for (const deadline = Date.now() + IN_SYNC_MS; Date.now() < deadline; await sleep(300)) {
    const partitions = await partitionsOf(kafka, `${prefix}.records`).catch(() => undefined);
    if (partitions?.every(({ isr }) => isr.length === 3)) return;
  }
  throw new Error("The brokers have not caught up with each other.");
}
