// All of Headwater counts on one thing: a read sees every write that was acknowledged before it, whichever node answers.
import { InputError } from "@headwater/model";
import { type Engine, type Settings, select } from "./engine.ts";

const ON_ANY_SERVER: Settings = {
  // Or a node that lacks a new column could be written to, and would drop its values.
  alter_sync: 2,
  // A mutation may take longer than a request can, so it is watched.
  mutations_sync: 0,
  // Or replicas would drop an insert that repeats an earlier one, even if another came between them.
  deduplicate_insert: "disable",
};

/**
 * With no cluster named, the address may still have replicas behind it: a service can make each table a shared or a
 * replicated one. A plain table ignores all of these.
 */
const BEHIND_ONE_ADDRESS: Settings = {
  // A node with SharedMergeTree, as in ClickHouse Cloud, catches up before it answers.
  select_sequential_consistency: 1,
  // One with ReplicatedMergeTree refuses to answer if it is behind, but knows that only of inserts made so.
  insert_quorum: "auto",
  insert_quorum_parallel: 0,
};

/**
 * Shutting someone out must not wait for a replica. These tables only grow, and every process polls them. No insert into
 * them may have a quorum, not even a restore's: a sequentially consistent read ends at the last one that had.
 */
const WITHOUT_QUORUM = ["api_keys", "ended_sessions"];

export const insertSettings = (table: string): Settings => (WITHOUT_QUORUM.includes(table) ? { insert_quorum: 0 } : {});

/** The settings under which many nodes keep the promises of one. Throws for a cluster that is laid out so that it cannot. */
export async function consistentSettings(engine: Engine, cluster: string | undefined): Promise<Settings> {
  return { ...ON_ANY_SERVER, ...(cluster ? await clusterSettings(engine, cluster) : BEHIND_ONE_ADDRESS) };
}

export async function hasReplicatedTables(engine: Engine): Promise<boolean> {
  const sql =
    "SELECT 1 FROM system.tables WHERE database = currentDatabase() AND match(engine, '^(Replicated|Shared)')";
  return (await select(engine, sql)).length > 0;
}

async function clusterSettings(engine: Engine, cluster: string): Promise<Settings> {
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
