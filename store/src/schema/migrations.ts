import { InputError } from "@headwater/model";
import { type Engine, jsonRows, select } from "../engine/engine.ts";
import { createTable, onCluster, storedTable, type Table } from "./table.ts";
import { DIGITS, IDEOGRAPHS, WORDS } from "./text-forms.ts";

/** A table to make, or statements for one server or the named cluster. */
type Change = Table | ((cluster: string | undefined) => string[]);

/** For the tables of text. Merges take more parts at once than by default, which halves their work under load. */
const FEWER_MERGES = { merge_selector_base: 12 };

/**
 * Migration N is entry N - 1. Never edit a released one; add another.
 * A crash can interrupt a migration, and several processes can run it at once, so every change must be safe to repeat.
 */
const MIGRATIONS: Change[][] = [
  [
    // Of the copies of a record, the one with the greatest `precedence` stands, and that is the most erased, or else the first.
    // There are no partitions by date, because copies in two partitions would never be folded.
    {
      name: "records",
      columns: `
        project LowCardinality(String),
        trace_id String CODEC(ZSTD(1)),
        span_id String CODEC(ZSTD(1)),
        digest String CODEC(ZSTD(1)),
        received_at UInt64 CODEC(ZSTD(1)),
        precedence UInt128 MATERIALIZED bitShiftLeft(toUInt128(erased), 64) + bitNot(received_at) CODEC(ZSTD(1)),
        start UInt64 CODEC(Delta, ZSTD(1)),
        run_key String CODEC(ZSTD(1)),
        run_key_rank UInt8 CODEC(ZSTD(1)),
        annotation Bool,
        erased UInt8 CODEC(ZSTD(1)),
        witness String CODEC(ZSTD(1)),
        mac String CODEC(ZSTD(1)),
        structure String CODEC(ZSTD(3)),
        content String CODEC(ZSTD(3))`,
      indexes: ["by_receipt received_at TYPE minmax GRANULARITY 16", "by_erasure erased TYPE minmax GRANULARITY 1"],
      engine: "ReplacingMergeTree(precedence)",
      key: "project, trace_id, span_id, digest",
      shardKey: "project, trace_id",
      // To read one trace is to unpack its whole granule.
      settings: {
        index_granularity: 512,
        index_granularity_bytes: 2 ** 19,
        min_compress_block_size: 2 ** 14,
        ...FEWER_MERGES,
      },
    },

    {
      name: "trace_keys",
      columns: `
        project LowCardinality(String),
        key String CODEC(ZSTD(1)),
        trace_id String CODEC(ZSTD(1)),
        written_at UInt64 CODEC(ZSTD(1))`,
      engine: "ReplacingMergeTree(written_at)",
      key: "project, key, trace_id",
      shardKey: "project, trace_id",
      settings: { index_granularity: 1024 },
      backup: "last",
    },

    // Each project's log, by the trace that an entry is about. A seal lists its records beside its signed statement.
    {
      name: "seals",
      columns: `
        project LowCardinality(String),
        subject String CODEC(ZSTD(1)),
        sequence UInt64 CODEC(ZSTD(1)),
        statement String CODEC(ZSTD(3)),
        signature String CODEC(ZSTD(1)),
        span_ids Array(String) CODEC(ZSTD(1)),
        digests Array(String) CODEC(ZSTD(1))`,
      indexes: ["by_place sequence TYPE minmax GRANULARITY 4"],
      engine: "MergeTree",
      key: "project, subject, sequence",
      shardKey: "project",
      settings: {
        index_granularity: 512,
        // How many inserts' tokens are remembered.
        non_replicated_deduplication_window: 1000,
        replicated_deduplication_window: 1000,
      },
    },

    // Traces in which an erasure has begun, and whether every table has been swept since.
    {
      name: "sweeps",
      columns: "project LowCardinality(String), id UUID, trace_ids Array(String) CODEC(ZSTD(1)), done UInt8",
      engine: "ReplacingMergeTree(done)",
      key: "project, id",
      backup: "last",
    },

    {
      name: "seal_progress",
      columns: "id UInt8, through UInt64",
      engine: "ReplacingMergeTree(through)",
      key: "id",
      backup: "never",
    },

    // Derived, and rebuilt from the records at need. Of a run's rows, the one from the latest analysis stands.
    {
      name: "runs",
      columns: `
        project LowCardinality(String),
        run_id String CODEC(ZSTD(1)),
        generation UInt64 CODEC(ZSTD(1)),
        edition UUID,
        retired Bool,
        analyzer_version UInt32,
        settings_digest LowCardinality(String),
        covers UInt64 CODEC(ZSTD(1)),
        review_at UInt64 CODEC(ZSTD(1)),
        trace_ids Array(String) CODEC(ZSTD(1)),
        step_count UInt32 CODEC(ZSTD(1)),
        step_hours Array(UInt32) CODEC(ZSTD(1)),
        received_at UInt64 CODEC(ZSTD(1)),
        listed_at UInt64 CODEC(ZSTD(1)),
        ended_at UInt64 CODEC(ZSTD(1)),
        timed Bool,
        erased LowCardinality(String),
        source_index Int64 CODEC(ZSTD(1)),
        status LowCardinality(String),
        service LowCardinality(String),
        agent LowCardinality(String),
        task String CODEC(ZSTD(1)),
        version LowCardinality(String),
        models Array(LowCardinality(String)),
        tools Array(LowCardinality(String)),
        findings Array(LowCardinality(String)),
        measures Map(LowCardinality(String), Float64) CODEC(ZSTD(1)),
        progress Array(Tuple(step UInt32, gain Float64)) CODEC(ZSTD(1)),
        traits Array(String) CODEC(ZSTD(1)),
        incident String CODEC(ZSTD(1)),
        lookalike String CODEC(ZSTD(1)),
        clear_cause Bool,
        surface String CODEC(ZSTD(1)),
        cause String CODEC(ZSTD(3)),
        text String CODEC(ZSTD(1)),
        summary String CODEC(ZSTD(3)),
        first_view Map(String, String) CODEC(ZSTD(3))`,
      engine: "ReplacingMergeTree(generation)",
      key: "project, run_id",
      settings: { index_granularity: 256 },
      backup: "never",
    },

    // Derived too. Each analysis of a run writes a new edition, and merges drop the rows that it has replaced.
    // Steps lie by the hour, so that a range of time is read in one piece.
    {
      name: "steps",
      columns: `
        project LowCardinality(String),
        hour UInt32 CODEC(ZSTD(1)),
        run_id String CODEC(ZSTD(1)),
        step UInt32 CODEC(Delta, ZSTD(1)),
        generation UInt64 CODEC(ZSTD(1)),
        edition UUID CODEC(ZSTD(1)),
        event String CODEC(ZSTD(1)),
        at UInt64 CODEC(Delta, ZSTD(1)),
        ended_at UInt64 CODEC(Delta, ZSTD(1)),
        timed Bool,
        kind LowCardinality(String),
        name LowCardinality(String),
        status LowCardinality(String),
        effect Bool,
        approval LowCardinality(String),
        version LowCardinality(String),
        lease String CODEC(ZSTD(1)),
        resources Array(String) CODEC(ZSTD(1)),
        resource_versions Array(String) CODEC(ZSTD(1)),
        resource_written Array(Bool) CODEC(ZSTD(1)),
        used Array(String) CODEC(ZSTD(1)),
        causes Array(UInt32) CODEC(ZSTD(1)),
        details String CODEC(ZSTD(1)),
        text String CODEC(ZSTD(3))`,
      indexes: [
        "by_time at TYPE minmax GRANULARITY 1",
        "by_run run_id TYPE bloom_filter(0.001) GRANULARITY 1",
        "by_resource resources TYPE bloom_filter(0.001) GRANULARITY 1",
        "by_value used TYPE bloom_filter(0.001) GRANULARITY 1",
        "by_number translate(text, 'abcdefghijklmnopqrstuvwxyz ', '') TYPE ngrambf_v1(5, 8192, 2, 0) GRANULARITY 1",
      ],
      engine: "ReplacingMergeTree(generation)",
      key: "project, hour, run_id, step",
      shardKey: "project, run_id",
      settings: { index_granularity: 1024, ...FEWER_MERGES },
      backup: "never",
    },

    {
      name: "secret_checks",
      columns: "fingerprint String, created_at DateTime64(9) DEFAULT now64(9)",
      engine: "MergeTree",
      key: "created_at",
    },

    // Each try to post an alert adds a row, and the last stands. Times are in milliseconds.
    {
      name: "alerts",
      columns: `
        project LowCardinality(String),
        rule LowCardinality(String),
        subject String CODEC(ZSTD(1)),
        occurrence String CODEC(ZSTD(1)),
        state LowCardinality(String),
        body String CODEC(ZSTD(3)),
        raised_at UInt64 CODEC(ZSTD(1)),
        attempts UInt32,
        due_at UInt64 CODEC(ZSTD(1))`,
      engine: "ReplacingMergeTree(attempts)",
      key: "project, rule, subject, occurrence",
    },

    {
      name: "alert_watches",
      columns: "project String, since String",
      engine: "ReplacingMergeTree",
      key: "project",
    },

    // A revocation outranks the row that made the key, in whatever order they come. Times are in milliseconds.
    {
      name: "api_keys",
      columns: `id String, name String, project String, scope String, hash String,
        created_at UInt64, created_by String, revoked_at UInt64, revoked_by String`,
      engine: "ReplacingMergeTree(revoked_at)",
      key: "id",
    },

    {
      name: "restores",
      columns: "backup String, finished UInt8",
      engine: "ReplacingMergeTree(finished)",
      key: "backup",
      backup: "never",
    },

    {
      name: "write_checks",
      columns: "id UInt8",
      engine: "ReplacingMergeTree",
      key: "id",
      backup: "never",
    },
  ],
  // From here on `records` may hold stand-ins, and content texts with optional parts. Release 0.1.0 would misread both.
  [
    // A session's id is the hash of its cookie. The time is in milliseconds.
    {
      name: "ended_sessions",
      columns: "expires_at UInt64, id String",
      engine: "ReplacingMergeTree",
      key: "expires_at, id",
    },
    // The rows name people, so they go once they have expired. After a restore, people sign in again.
    {
      name: "person_sessions",
      columns: `id String, issuer String, subject String, name String, email String, groups Array(String),
        began_at UInt64, expires_at UInt64`,
      engine: "ReplacingMergeTree",
      key: "id",
      ttl: "toDateTime(intDiv(expires_at, 1000) + 1)",
      backup: "never",
    },

    {
      name: "judge_spend",
      columns: "day UInt32, id UUID, purpose LowCardinality(String), tokens Int64",
      engine: "ReplacingMergeTree",
      key: "day, id",
      backup: "never",
    },

    // What people have said of incidents. To take a word back is to write its row again, with `undone_at`.
    {
      name: "triage",
      columns: `project LowCardinality(String), incident String, at UInt64, state LowCardinality(String), fixed_at UInt64,
        seen_run UInt64, caller String, name String, undone_at UInt64, undone_by String`,
      engine: "ReplacingMergeTree(undone_at)",
      key: "project, incident, at",
    },

    {
      name: "judge_health",
      columns: "project String, at UInt64, reason String",
      engine: "ReplacingMergeTree(at)",
      key: "project",
      backup: "never",
    },

    // The content of large traces, in blocks that hold all the copies of a long history. ADD COLUMN would ignore the sizes.
    // What such a trace brought before it was large is spread thinly over many granules, which then share a block too.
    addColumns("records", ["bulk String CODEC(ZSTD(3, 25))"]),
    (cluster) =>
      [
        `bulk MODIFY SETTING min_compress_block_size = ${2 ** 25}, max_compress_block_size = ${2 ** 25}`,
        `content MODIFY SETTING min_compress_block_size = ${2 ** 18}`,
      ].map((change) => `ALTER TABLE ${storedTable("records", cluster)} MODIFY COLUMN ${change}`),

    // `replaced` names the rows of the run's edition of steps that no longer count.
    addColumns("runs", [
      "spectrum String CODEC(ZSTD(1))",
      "refusal String CODEC(ZSTD(1))",
      "attention Bool",
      "judge_group LowCardinality(String)",
      "judge_verdict LowCardinality(String)",
      "low_score Bool",
      "handshake Bool",
      // `incident` is the first of `incidents`. The defaults serve older rows until they are rebuilt.
      "incidents Array(String) DEFAULT if(incident = '', [], [incident]) CODEC(ZSTD(1))",
      "causes Array(String) DEFAULT if(cause = '', [], [cause]) CODEC(ZSTD(3))",
      "grave_incidents Array(String) CODEC(ZSTD(1))",
      "flagged Array(Array(String)) CODEC(ZSTD(1))",
      `sources Array(Tuple(rule String, check String, model String, findings UInt32, confirmed UInt32, dismissed UInt32))
        CODEC(ZSTD(1))`,
      "replaced Array(Tuple(UInt64, UInt32)) CODEC(ZSTD(1))",
      "user String CODEC(ZSTD(1))",
      "attributes Array(String) DEFAULT ['*'] CODEC(ZSTD(3))",
      `spending Array(Tuple(model LowCardinality(String), tool LowCardinality(String), at UInt64,
        inputTokens Nullable(Float64), outputTokens Nullable(Float64), costUsd Nullable(Float64),
        unpricedCalls UInt32, unpricedTokens Float64, uncountedCalls UInt32)) CODEC(ZSTD(1))`,
    ]),

    (cluster) => [`ALTER TABLE ${storedTable("steps", cluster)} DROP INDEX IF EXISTS by_number`],
    addTextIndexes("steps", {
      by_word: [WORDS, "splitByNonAlpha"],
      by_digits: [DIGITS.sql, "array"],
      by_ideographs: [IDEOGRAPHS.sql, "array"],
    }),
  ],
];

/** The rows that are there already are indexed in the background. Until then a search reads them. */
function addTextIndexes(table: string, indexes: Record<string, [text: string, tokenizer: string]>): Change {
  const additions = Object.entries(indexes).map(
    ([name, [text, tokenizer]]) =>
      `ADD INDEX IF NOT EXISTS ${name} ${text} TYPE text(tokenizer = ${tokenizer}, posting_list_codec = 'bitpacking')`,
  );
  const builds = Object.keys(indexes).map((name) => `MATERIALIZE INDEX ${name}`);
  return (cluster) => [additions, builds].map((changes) => `ALTER TABLE ${storedTable(table, cluster)} ${changes}`);
}

function addColumns(table: string, columns: string[]): Change {
  const additions = columns.map((column) => `ADD COLUMN IF NOT EXISTS ${column}`).join(", ");
  return (cluster) =>
    [...new Set([storedTable(table, cluster), table + onCluster(cluster)])].map(
      (name) => `ALTER TABLE ${name} ${additions}`,
    );
}

const APPLIED: Table = {
  name: "migrations",
  columns: "version UInt32, applied_at DateTime DEFAULT now()",
  engine: "MergeTree",
  key: "version",
};

export const LATEST_SCHEMA = MIGRATIONS.length;

export function tablesAt(schema: number): Table[] {
  return MIGRATIONS.slice(0, schema)
    .flat()
    .filter((change) => typeof change !== "function");
}

/** The last migration that a store has had, or 0. Throws if the store cannot be used as this engine has opened it. */
export async function schemaOf(engine: Engine): Promise<number> {
  const sql = "SELECT engine AS kind FROM system.tables WHERE database = currentDatabase() AND name = 'migrations'";
  const [table] = await select<{ kind: string }>(engine, sql);
  if (!table) return 0;
  if (table.kind === "Distributed" && !engine.cluster)
    throw new InputError("This store was made on a cluster. Name that with --clickhouse-cluster.");
  if (table.kind !== "Distributed" && engine.cluster)
    throw new InputError("This store was made without --clickhouse-cluster. To move it, back it up and restore it.");
  const [{ applied }] = await select<{ applied: number }>(engine, "SELECT max(version) AS applied FROM migrations");
  if (applied > LATEST_SCHEMA) {
    throw new InputError(
      `This store was written by a newer Headwater (schema ${applied}, and this program knows up to ${LATEST_SCHEMA}); ` +
        "upgrade Headwater, or choose another store.",
    );
  }
  return applied;
}

export async function migrate(engine: Engine, schema = LATEST_SCHEMA): Promise<void> {
  for (let version = (await schemaOf(engine)) + 1; version <= schema; version++) {
    for (const change of [APPLIED, ...MIGRATIONS[version - 1]]) await apply(engine, change);
    await engine.insert("migrations", jsonRows([{ version }]));
  }
}

async function apply(engine: Engine, change: Change): Promise<void> {
  const statements = typeof change === "function" ? change(engine.cluster) : createTable(change, engine.cluster);
  for (const statement of statements) await engine.command(statement);
}
