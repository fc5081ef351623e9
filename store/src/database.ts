import { type Engine, jsonRows, select } from "./engine/engine.ts";
import { capped, type QueryCaps } from "./engine/query-caps.ts";
import { Fence } from "./erasure/fence.ts";
import { type Arrivals, arrivals } from "./records/arrivals.ts";
import { RecordWriter } from "./records/record-writer.ts";
import { migrate } from "./schema/migrations.ts";
import { type EndedSessions, endedSessions } from "./service/ended-sessions.ts";
import { type JudgeSpend, judgeSpend } from "./service/judge-spend.ts";
import { type KeyTable, keyTable } from "./service/keys.ts";
import { type PersonSessions, personSessions } from "./service/person-sessions.ts";
import { adoptSecret, checkSecret } from "./service/secret.ts";
import { projectStore, type Store } from "./store.ts";

/** What all projects share. */
export interface Database {
  project(name: string): Store;
  /** Those that hold records. */
  projects(): Promise<string[]>;
  keys: KeyTable;
  personSessions: PersonSessions;
  endedSessions: EndedSessions;
  judgeSpend: JudgeSpend;
  arrivals: Arrivals;
  /** As `Store.writtenThrough`. */
  writtenThrough(): bigint;
  queuedBytes(): number;
  /** Throws unless a row can be written to disk now. */
  checkWritable(): Promise<void>;
  /** The folders of parts that the embedded engine has found damaged. */
  damagedParts(): string[];
  /** Finishes the writes that it has accepted, and closes the engine. */
  close(): Promise<void>;
}

export interface DatabaseOptions {
  secret: string;
  /** Other processes write records too. */
  shared?: boolean;
  maxQueuedBytes?: number;
  /** For questions across runs. Writes, and reads of one run, have none. */
  caps?: QueryCaps;
}

/** Brings the schema up to date. Once it is open, the database owns the engine. */
export async function openDatabase(engine: Engine, options: DatabaseOptions): Promise<Database> {
  await prepareStore(engine, options.secret);
  return databaseOn(engine, options);
}

export async function prepareStore(engine: Engine, secret: string): Promise<void> {
  // Before any migration, so that a start that is refused leaves the store as it was.
  const hasSecret = await checkSecret(engine, secret);
  await migrate(engine);
  if (!hasSecret) await adoptSecret(engine, secret);
}

/** For a store that is prepared. If it is `shared`, this asks nothing of the engine. */
export async function databaseOn(engine: Engine, options: DatabaseOptions): Promise<Database> {
  const { secret, shared = false, maxQueuedBytes = 64 * 2 ** 20 } = options;
  const fence = await Fence.open(engine, shared);
  const writer = await RecordWriter.open(engine, { fence, shared, maxQueuedBytes });
  const acrossRuns = options.caps ? capped(engine, options.caps) : engine;
  return {
    project: (project) => projectStore({ engine, project }, writer, fence, secret, acrossRuns),
    async projects() {
      const rows = await select<{ project: string }>(engine, "SELECT DISTINCT project FROM trace_keys");
      return rows.map((row) => row.project);
    },
    keys: keyTable(engine),
    personSessions: personSessions(engine),
    endedSessions: endedSessions(engine),
    judgeSpend: judgeSpend(engine),
    arrivals: arrivals(engine),
    writtenThrough: () => writer.writtenThrough(),
    queuedBytes: () => writer.queuedBytes,
    checkWritable: () => engine.insert("write_checks", jsonRows([{ id: 0 }])),
    damagedParts: () => engine.damagedParts?.() ?? [],
    async close() {
      await writer.drain();
      await engine.close();
    },
  };
}
