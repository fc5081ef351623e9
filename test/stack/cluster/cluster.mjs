import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { startClickHouse } from "../clickhouse.mjs";
import { freePort, startDaemon, temporaryFolder } from "../daemon.mjs";
import { javaArgs } from "../java.mjs";

async function startZooKeeper() {
  const [folder, port] = [temporaryFolder("zookeeper"), await freePort()];
  const file = join(folder, "zoo.cfg");
  const settings = [`dataDir=${folder}`, `clientPort=${port}`, "clientPortAddress=127.0.0.1"];
  writeFileSync(file, [...settings, "admin.enableServer=false", "forceSync=no"].join("\n"));
  const args = [...javaArgs(), "org.apache.zookeeper.server.ZooKeeperServerMain", file];
  return { ...(await startDaemon({ command: "java", args, port, folder })), port };
}

/**
 * Two nodes behind one address, as the cluster `shards` or `replicas`. `clickhouse local` can create a replicated table
 * but not write to one. So only `replicas` has ZooKeeper, and under `shards` the local tables are plain ones.
 */
export async function startCluster(layout) {
  const zookeeper = layout === "replicas" ? await startZooKeeper() : undefined;
  const ports = [await freePort(), await freePort()];
  const [first, second] = ports.map((port) => `<replica><host>127.0.0.1</host><port>${port}</port></replica>`);
  const clusters = `
    <shards><shard>${first}</shard><shard>${second}</shard></shards>
    <replicas><shard><internal_replication>true</internal_replication>${first}${second}</shard></replicas>
    <copies><shard>${first}${second}</shard></copies>
    <uneven><shard>${first}${second}</shard><shard>${second}</shard></uneven>`;
  const replication = (replica) => `
    <zookeeper><node><host>127.0.0.1</host><port>${zookeeper.port}</port></node></zookeeper>
    <macros><shard>0</shard><replica>${replica}</replica></macros>
    <default_replica_path>/tables/{shard}/{database}/{table}</default_replica_path>`;
  const startNode = (tcpPort, at) =>
    startClickHouse({
      tcpPort,
      config: `<remote_servers>${clusters}</remote_servers>${zookeeper ? replication(at) : ""}`,
    });
  const nodes = await Promise.all(ports.map(startNode));
  const front = await startFront(nodes, (sql) => (zookeeper ? sql : sql.replace("ENGINE = Replicated", "ENGINE = ")));
  return {
    url: `http://127.0.0.1:${front.address().port}`,
    nodes,
    async stop() {
      front.close().closeAllConnections();
      await Promise.all([...nodes, zookeeper].map((server) => server?.stop()));
    },
  };
}

/**
 * Sends requests to the nodes in turn, as a load balancer does. `clickhouse local` has no queue for ON CLUSTER, so this
 * stands in for that too, and runs such a statement on each node.
 */
async function startFront(nodes, adapt) {
  const ON_CLUSTER = / ON CLUSTER '\w+'/;
  let turn = 0;
  const server = createServer(async (req, res) => {
    const ask = async (node, body) =>
      (await once(request(node.url + req.url, { method: "POST" }).end(body), "response"))[0];
    try {
      const body = await buffer(req);
      const isSpread = !/[?&]query=/.test(req.url) && ON_CLUSTER.test(body.toString());
      let reply;
      for (const node of isSpread ? nodes : [nodes[turn++ % nodes.length]]) {
        reply?.resume();
        reply = await ask(node, isSpread ? adapt(body.toString().replace(ON_CLUSTER, "")) : body);
        if (reply.statusCode !== 200) break;
      }
      await pipeline(reply, res.writeHead(reply.statusCode, reply.headers));
    } catch {
      res.destroy();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}
