import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, realpathSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@headwater/model";
import type { Session } from "chdb";
import { COMMON_SETTINGS, type Engine, type Settings, SPARE_DISK_BYTES } from "./engine.ts";
import { engineError, StoreUnavailableError } from "./engine-errors.ts";

// A result is held in one buffer.
const SETTINGS = Object.entries({ ...COMMON_SETTINGS, max_result_bytes: 2 ** 31 }).map((pair) => `--${pair.join("=")}`);

export class DirectoryInUseError extends InputError {}

/** ClickHouse inside this process. A process can have only one data directory open at a time. */
export async function openEmbeddedEngine(dataDir: string, { create = true } = {}): Promise<Engine> {
  if (!create && !existsSync(join(dataDir, "clickhouse")))
    throw new InputError(`There is no store in ${dataDir}. Say where it is with --data or --clickhouse-url.`);
  const path = makeEngineDirectory(dataDir);
  const lockFile = join(path, "status");
  const locked = new DirectoryInUseError(
    `The data directory ${dataDir} is in use by another Headwater process; stop that one, or choose another with --data.`,
  );
  // Look first, because the engine prints its own complaint before it throws.
  if (isHeldOpen(lockFile)) throw locked;

  // Loaded late: the library is large, and worker threads import this room only to decode records.
  const chdb = await import("chdb");
  const connect = (): Session => {
    const session = new chdb.Session(path, { connectionArgs: SETTINGS });
    session.query("CREATE DATABASE IF NOT EXISTS headwater");
    session.query("USE headwater");
    return session;
  };
  let writer: Session;
  try {
    writer = connect();
  } catch (error) {
    throw (error as Error).name === "ChdbConnectionError" && existsSync(lockFile) ? locked : error;
  }
  const reader = connect();

  // A session runs one statement at a time. chdb queues bound queries itself, so reads never hold up a write.
  let lastWrite: Promise<unknown> = Promise.resolve();
  const inTurn = <Result>(statement: () => Promise<Result>): Promise<Result> => {
    const done = lastWrite.then(statement);
    lastWrite = done.catch(() => {});
    return done.catch(rethrow);
  };
  const write = async (statement: () => Promise<unknown>): Promise<void> => void (await inTurn(statement));

  return {
    command: (sql) => write(() => writer.queryAsync(sql)),
    async insert(table, values, settings) {
      await write(() => writer.insert({ table, values, format: "JSONEachRow", settings }));
      // If something else filled the disk meanwhile, the rows may not be there.
      const { bavail, bsize } = statfsSync(path);
      if (bavail * bsize < SPARE_DISK_BYTES / 2) throw new StoreUnavailableError("The disk filled during a write.");
    },
    // Not a stream: chdb plans those on the calling thread, which is the one that takes in traces.
    query: async (sql, params, format, settings) =>
      (await reader.queryBindAsync(sql + clause(settings), params, { format }).catch(rethrow)).bytes(),
    queryPromptly: async (sql, params, format, settings) =>
      (await inTurn(() => writer.queryBindAsync(sql + clause(settings), params, { format }))).bytes(),
    async *stream(sql, settings) {
      try {
        for await (const chunk of reader.queryStream(sql + clause(settings), { format: "JSONEachRow" }))
          yield chunk.raw();
      } catch (error) {
        rethrow(error);
      }
    },
    async close() {
      await lastWrite;
      await chdb.drainPending();
      reader.close();
      writer.close();
    },
  };
}

function rethrow(error: unknown): never {
  throw engineError((error as Error).message);
}

function clause(settings: Settings = {}): string {
  const pairs = Object.entries(settings).map(([name, value]) => `${name} = '${value}'`);
  return pairs.length > 0 ? `\nSETTINGS ${pairs.join(", ")}` : "";
}

function makeEngineDirectory(dataDir: string): string {
  const path = join(dataDir, "clickhouse");
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return realpathSync(path);
  } catch (error) {
    throw new InputError(`The data directory ${dataDir} cannot be used (${(error as Error).message}).`);
  }
}

/** The engine's lock dies with its process, but the file stays and its process id may be reused. Linux only. */
function isHeldOpen(lockFile: string): boolean {
  try {
    const descriptors = `/proc/${/^PID: (\d+)/.exec(readFileSync(lockFile, "utf8"))?.[1]}/fd`;
    return readdirSync(descriptors).some((name) => linkTarget(join(descriptors, name)) === lockFile);
  } catch {
    return false;
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}
