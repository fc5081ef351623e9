import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { freePort, startDaemon, temporaryFolder } from "./daemon.mjs";
import { javaArgs } from "./java.mjs";
import { startLink } from "./link.mjs";

const newClusterId = () => randomBytes(16).toString("base64url");

/**
 * One Apache Kafka broker in KRaft mode, on loopback. `listeners` maps the names of further ones to their ports.
 * `format` holds further arguments for the storage tool, such as SCRAM users.
 */
export async function startKafka({
  port: wanted = 0,
  listeners = {},
  settings = {},
  format = [],
  clusterId = newClusterId(),
} = {}) {
  const folder = temporaryFolder("kafka");
  const [port, controller] = [wanted || (await freePort()), await freePort()];
  const ports = { PLAINTEXT: port, CONTROLLER: controller, ...listeners };
  const properties = {
    "process.roles": "broker,controller",
    "node.id": 1,
    "controller.quorum.voters": `1@127.0.0.1:${controller}`,
    "controller.listener.names": "CONTROLLER",
    listeners: Object.entries(ports).map(([name, at]) => `${name}://127.0.0.1:${at}`),
    "log.dirs": join(folder, "data"),
    "auto.create.topics.enable": false,
    "offsets.topic.replication.factor": 1,
    "offsets.topic.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "transaction.state.log.num.partitions": 1,
    "group.initial.rebalance.delay.ms": 0,
    // A broker that was killed can register again only once its old session has run out.
    "broker.heartbeat.interval.ms": 500,
    "broker.session.timeout.ms": 3000,
    "group.min.session.timeout.ms": 1000,
    ...settings,
  };
  const file = join(folder, "server.properties");
  writeFileSync(
    file,
    Object.entries(properties)
      .map(([name, value]) => `${name}=${value}\n`)
      .join(""),
  );
  const cluster = `--cluster-id=${clusterId}`;
  await promisify(execFile)("java", [
    ...javaArgs(),
    "kafka.tools.StorageTool",
    "format",
    cluster,
    "-c",
    file,
    ...format,
  ]);
  const daemon = await startDaemon({ command: "java", args: [...javaArgs(), "kafka.Kafka", file], port, folder });
  return { ...daemon, brokers: `127.0.0.1:${port}` };
}

/** Kafka's own, in place of those that `startKafka` shortens. */
export const DEFAULT_TIMES = {
  "broker.heartbeat.interval.ms": 2000,
  "broker.session.timeout.ms": 9000,
  "group.initial.rebalance.delay.ms": 3000,
};

/**
 * Three brokers, which are also the controllers. Each is reached through two links: `fromClients`, and `fromBrokers`,
 * which carries replication.
 */
export async function startThreeBrokers(settings = {}) {
  const plans = [];
  for (const id of [1, 2, 3]) {
    const [port, CONTROLLER, PEERS] = [await freePort(), await freePort(), await freePort()];
    const [fromClients, fromBrokers] = [await startLink(port), await startLink(PEERS)];
    plans.push({ id, port, listeners: { CONTROLLER, PEERS }, fromClients, fromBrokers });
  }
  const clusterId = newClusterId();
  const start = async ({ id, port, listeners, fromClients, fromBrokers }) => {
    const own = {
      "node.id": id,
      "controller.quorum.voters": plans.map((one) => `${one.id}@127.0.0.1:${one.listeners.CONTROLLER}`),
      "advertised.listeners": `PLAINTEXT://${fromClients.address},PEERS://${fromBrokers.address}`,
      "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,PEERS:PLAINTEXT",
      "inter.broker.listener.name": "PEERS",
      "offsets.topic.replication.factor": 3,
      "offsets.topic.num.partitions": 3,
      "min.insync.replicas": 2,
    };
    const daemon = await startKafka({ port, listeners, clusterId, settings: { ...own, ...settings } });
    return { ...daemon, id, fromClients, fromBrokers };
  };
  const nodes = await Promise.all(plans.map(start));
  return {
    nodes,
    brokers: nodes.map(({ fromClients }) => fromClients.address).join(),
    stop: () => Promise.all(nodes.flatMap((node) => [node.stop(), node.fromClients.stop(), node.fromBrokers.stop()])),
  };
}
