import { existsSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@headwater/model";
import type { RawInsertParams, Session } from "chdb";
import { restoreCrashSignals } from "./crash-signals.ts";
import { CSV_SETTINGS } from "./csv.ts";
import { COMMON_SETTINGS, type Engine, type Settings, SPARE_DISK_BYTES } from "./engine.ts";
import { checkNoFileSizeLimit, isHeldOpen, makeEngineDirectory } from "./engine-directory.ts";
import { engineError, StoreUnavailableError } from "./engine-errors.ts";
import { withLiterals } from "./literals.ts";

const SETTINGS = Object.entries({
  ...COMMON_SETTINGS,
  // A result is held in one buffer.
  max_result_bytes: 2 ** 31,
  max_query_size: 2 ** 30,
  // At the default of 50, this alone is a fifth of what an idle server does.
  memory_worker_period_ms: 1000,
}).map((pair) => `--${pair.join("=")}`);

export class DirectoryInUseError extends InputError {}

/** ClickHouse inside this process. A process can have only one data directory open at a time. */
export async function openEmbeddedEngine(dataDir: string, { create = true } = {}): Promise<Engine> {
  if (!create && !existsSync(join(dataDir, "clickhouse")))
    throw new InputError(`There is no store in ${dataDir}. Say where it is with --data or --clickhouse-url.`);
  checkNoFileSizeLimit();
  const path = makeEngineDirectory(dataDir);
  const lockFile = join(path, "status");
  const locked = new DirectoryInUseError(
    `The data directory ${dataDir} is in use by another Headwater process; stop that one, or choose another with --data.`,
  );
  // Look first, because the engine prints its own complaint before it throws.
  if (isHeldOpen(lockFile)) throw locked;

  // Loaded late: the library is large, and worker threads import this room only to decode records.
  const chdb = await import("chdb");
  const sessions: Session[] = [];
  const connect = (): Session => {
    const session = new chdb.Session(path, { connectionArgs: SETTINGS });
    sessions.push(session);
    session.query("CREATE DATABASE IF NOT EXISTS headwater");
    session.query("USE headwater");
    return session;
  };
  let reader: Session;
  try {
    reader = connect();
  } catch (error) {
    throw (error as Error).name === "ChdbConnectionError" && existsSync(lockFile) ? locked : error;
  }
  const [reading, writer, prompt, aside] = [reader, connect(), connect(), connect()].map(inTurns);
  restoreCrashSignals();

  async function insert(inTurn: InTurn, rows: RawInsertParams & { values: Buffer }): Promise<void> {
    // chdb appends the rows to the statement. Its parser ends them at a blank line, and would run the rest as SQL.
    if (rows.values.includes("\n\n")) throw new Error(`The rows for ${rows.table} hold a blank line.`);
    await inTurn((session) => session.insert(rows));
    // If something else filled the disk meanwhile, the rows may not be there.
    const { bavail, bsize } = statfsSync(path);
    if (bavail * bsize < SPARE_DISK_BYTES / 2) throw new StoreUnavailableError("The disk filled during a write.");
  }

  return {
    command: async (sql) => void (await writer((session) => session.queryAsync(sql))),
    insert: (table, values, settings) => insert(writer, { table, values, format: "JSONEachRow", settings }),
    insertPromptly: (table, columns, values) =>
      insert(prompt, { table, columns, values, format: "CSV", settings: CSV_SETTINGS }),
    query: queryOn(reading),
    queryPromptly: queryOn(prompt),
    queryAside: queryOn(aside),
    async *stream(sql, settings) {
      try {
        for await (const chunk of reader.queryStream(sql + clause(settings), { format: "JSONEachRow" }))
          yield chunk.raw();
      } catch (error) {
        rethrow(error);
      }
    },
    async close() {
      await Promise.all([reading, writer, prompt, aside].map((inTurn) => inTurn(async () => {})));
      await chdb.drainPending();
      for (const session of sessions) session.close();
    },
  };
}

type InTurn = <Result>(statement: (session: Session) => Promise<Result>) => Promise<Result>;

/**
 * Not as a stream: chdb plans those on the calling thread, which is the one that takes in traces.
 * Nor with bound values: it runs one such query at a time in all the process, so a slow search would stop the rest.
 */
function queryOn(inTurn: InTurn): Engine["query"] {
  return async (sql, params, format, settings) =>
    (
      await inTurn((session) => session.queryAsync(withLiterals(sql, params).sql + clause(settings), { format }))
    ).bytes();
}

/** A session runs one statement at a time. */
function inTurns(session: Session): InTurn {
  let last: Promise<unknown> = Promise.resolve();
  return (statement) => {
    const done = last.then(() => statement(session));
    last = done.catch(() => {});
    return done.catch(rethrow);
  };
}

function rethrow(error: unknown): never {
  throw engineError((error as Error).message);
}

function clause(settings: Settings = {}): string {
  const pairs = Object.entries(settings).map(([name, value]) => `${name} = '${value}'`);
  return pairs.length > 0 ? `\nSETTINGS ${pairs.join(", ")}` : "";
}
