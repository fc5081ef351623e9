// A table is described once. Its DDL for one server and for a cluster both come from that.

export interface Table {
  name: string;
  columns: string;
  /** Of the MergeTree family, such as `ReplacingMergeTree(version)`. */
  engine: string;
  key: string;
  /**
   * The columns that choose a row's shard; by default, the whole key. FINAL folds rows only within a shard, so these
   * must be among the key's.
   */
  shardKey?: string;
  /** Data-skipping indexes, each as it would follow `INDEX`. */
  indexes?: string[];
  /** When a row is deleted, as it would follow `TTL`. */
  ttl?: string;
  settings?: Record<string, number>;
  /**
   * A backup reads tables one after another, those declared later first. `last` is for a table whose rows are written
   * before the rows that need them, and `never` for one that is rebuilt or is of no use in another store.
   */
  backup?: "last" | "never";
}

/** Merged parts are synced too, so the parts that they replace can go soon. */
const DURABLE = {
  fsync_after_insert: 1,
  fsync_part_directory: 1,
  min_rows_to_fsync_after_merge: 1,
  old_parts_lifetime: 1,
  // An erasure waits for old parts to go, and by default an idle table looks for them only every five minutes.
  cleanup_delay_period: 1,
  max_cleanup_delay_period: 3,
  cleanup_delay_period_random_add: 0,
};

const REPLICATED = {
  min_compressed_bytes_to_fsync_after_fetch: 1,
  // Or an insert that repeats an earlier one would be dropped, even if another came between them.
  replicated_deduplication_window: 0,
};

export const onCluster = (cluster: string | undefined): string => (cluster ? ` ON CLUSTER '${cluster}'` : "");

/** What ALTER, OPTIMIZE and TRUNCATE must name: the table that holds the rows, on every node that has it. */
export function storedTable(name: string, cluster: string | undefined): string {
  return cluster ? `${name}_local${onCluster(cluster)}` : name;
}

/** On a cluster, the table's own name goes to a Distributed one, so that queries and inserts need not know. */
export function createTable(table: Table, cluster: string | undefined): string[] {
  const { name, columns, key, shardKey = key, indexes = [] } = table;
  const settings = Object.entries({ ...DURABLE, ...(cluster ? REPLICATED : {}), ...table.settings });
  const stored = `CREATE TABLE IF NOT EXISTS ${storedTable(name, cluster)} (${[columns, ...indexes].join(", INDEX ")})
    ENGINE = ${cluster ? "Replicated" : ""}${table.engine} ORDER BY (${key})${table.ttl ? ` TTL ${table.ttl}` : ""}
    SETTINGS ${settings.map((setting) => setting.join(" = ")).join(", ")}`;
  if (!cluster) return [stored];
  return [
    stored,
    `CREATE TABLE IF NOT EXISTS ${name}${onCluster(cluster)} (${columns})
    ENGINE = Distributed('${cluster}', currentDatabase(), ${name}_local, cityHash64(${shardKey}))`,
  ];
}
