import { InputError } from "@headwater/model";
import { type Engine, type Settings, select } from "./engine.ts";

/** The settings under which a cluster keeps the promises of one server. Throws if it is laid out so that it cannot. */
export async function clusterSettings(engine: Engine, cluster: string): Promise<Settings> {
  const shards = await select<{ replicas: number; internal: number }>(
    engine,
    `SELECT toUInt32(count()) AS replicas, min(internal_replication) AS internal
    FROM system.clusters WHERE cluster = {cluster:String} GROUP BY shard_num`,
    { cluster },
  );
  if (shards.length === 0) throw new InputError(`ClickHouse has no cluster "${cluster}". See --clickhouse-cluster.`);
  const [{ replicas }] = shards;
  if (shards.some((shard) => shard.replicas !== replicas))
    throw new InputError(`The shards of the cluster "${cluster}" must all have the same number of replicas.`);
  if (replicas > 1 && shards.some((shard) => !shard.internal))
    throw new InputError(`The shards of the cluster "${cluster}" must have internal_replication set to true.`);
  return {
    distributed_foreground_insert: 1,
    // All of them. With a majority, reads see every write only if inserts are made one at a time.
    insert_quorum: replicas > 1 ? replicas : 0,
    // A subquery sees all shards, so no answer depends on which rows lie together.
    distributed_product_mode: "global",
    skip_unavailable_shards: 0,
  };
}
