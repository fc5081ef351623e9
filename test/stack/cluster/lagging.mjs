// A stand-in for ClickHouse Cloud: two real nodes behind one address, one of which learns of each write late.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { startClickHouse } from "../clickhouse.mjs";

/**
 * It keeps only the promises that ClickHouse documents for SharedMergeTree: deduplication tokens hold across nodes, a
 * read with `select_sequential_consistency` is fresh, and `mutations_sync` or `alter_sync` of 2 waits for all nodes.
 * With `options.honoursConsistency` off, not even those reads are fresh.
 */
export async function startLaggingNodes(lagMs) {
  const nodes = await Promise.all([startClickHouse(), startClickHouse()]);
  const options = { honoursConsistency: true };
  /** For each node, the last of the writes that it has yet to learn of. */
  const behind = nodes.map(() => Promise.resolve());
  const inserts = new Map();
  let turn = 0;

  async function answer(url, body) {
    const params = new URL(url, "http://front").searchParams;
    const sql = params.get("query") ?? `${body}`;
    // Not strictly in turn, or a write and the read after it would never meet.
    const own = [0, 1, 1, 0, 1][turn++ % 5];
    const ask = async (at) => {
      const reply = await fetch(nodes[at].url + url, {
        method: "POST",
        body,
        headers: { "accept-encoding": "identity" },
      });
      return { status: reply.status, headers: reply.headers, body: Buffer.from(await reply.arrayBuffer()) };
    };
    if (!/^(INSERT|ALTER|CREATE|TRUNCATE|OPTIMIZE)/.test(sql)) {
      if (options.honoursConsistency && params.get("select_sequential_consistency") === "1") await behind[own];
      if (sql.includes("system.tables")) body = sql.replace("match(engine,", "match(concat('Shared', engine),");
      return ask(own);
    }
    async function write() {
      const isMutation = / (DELETE|UPDATE) /.test(sql);
      // A mutation covers all that was written before it, on any node.
      if (isMutation) await behind[own];
      const reply = await ask(own);
      if (reply.status !== 200) return reply;
      const waitsForAll = isMutation
        ? sql.includes("mutations_sync = 2")
        : sql.startsWith("CREATE") || (sql.startsWith("ALTER") && params.get("alter_sync") === "2");
      const other = 1 - own;
      behind[other] = Promise.all([behind[other], waitsForAll || sleep(lagMs)]).then(() => ask(other).catch(() => {}));
      if (waitsForAll) await behind[other];
      return reply;
    }
    const token = params.get("deduplicate_insert") !== "disable" && params.get("insert_deduplication_token");
    if (!token) return write();
    const key = `${params.get("database")} ${token}`;
    if (!inserts.has(key)) inserts.set(key, write());
    return inserts.get(key);
  }

  const front = createServer(async (req, res) => {
    try {
      const { status, headers, body } = await answer(req.url, await buffer(req));
      res.writeHead(status, Object.fromEntries([...headers].filter(([name]) => name.startsWith("x-")))).end(body);
    } catch {
      res.destroy();
    }
  });
  await once(front.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${front.address().port}`,
    nodes,
    options,
    caughtUp: () => Promise.all(behind),
    async stop() {
      front.close().closeAllConnections();
      await Promise.all(nodes.map((node) => node.stop()));
    },
  };
}
