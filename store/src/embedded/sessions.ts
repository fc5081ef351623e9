// The engine, from one opening to the next closing.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Session } from "chdb";
import { COMMON_SETTINGS } from "../engine/engine.ts";
import { engineError } from "../engine/engine-errors.ts";
import { restoreCrashSignals } from "./crash-signals.ts";
import { definitionsIn } from "./table-files.ts";

const SETTINGS = Object.entries({
  ...COMMON_SETTINGS,
  // A result is held in one buffer.
  max_result_bytes: 2 ** 31,
  max_query_size: 2 ** 30,
  // At the default of 50, this alone is a fifth of what an idle server does.
  memory_worker_period_ms: 1000,
  // The third use of an expression would wait for it to be compiled, which takes several times as long as most queries.
  compile_expressions: 0,
  compile_aggregate_expressions: 0,
  compile_sort_description: 0,
}).map((pair) => `--${pair.join("=")}`);

/** A session runs one statement at a time, so each kind of work that must not wait for another has its own. */
export type Lane = "reader" | "writer" | "prompt" | "aside";

export interface Sessions extends Record<Lane, Session> {
  close(): Promise<void>;
}

/** Resolves once every part is loaded, or set aside as broken. */
export async function openSessions(path: string, stopMerges: boolean): Promise<Sessions> {
  // Loaded late: the library is large, and the processes that analyse import this room only to decode records.
  const chdb = await import("chdb");
  // Or it would not load a table whose broken parts are many, or large.
  mkdirSync(join(path, "flags"), { recursive: true });
  writeFileSync(join(path, "flags", "force_restore_data"), "");
  // It crashes on a definition that it fails to read. Here that is only an error, and then they are in the page cache.
  for (const file of definitionsIn(path)) readFileSync(file);
  const sessions: Session[] = [];
  const close = async (): Promise<void> => {
    await chdb.drainPending();
    for (const session of sessions) session.close();
  };
  const connect = (): Session => {
    const session = new chdb.Session(path, { connectionArgs: SETTINGS });
    sessions.push(session);
    session.query("CREATE DATABASE IF NOT EXISTS headwater");
    session.query("USE headwater");
    return session;
  };
  try {
    const writer = connect();
    if (stopMerges) writer.query("SYSTEM STOP MERGES");
    for (const { name } of await rowsOf<{ name: string }>(writer, "SHOW TABLES"))
      await writer.queryAsync(`SYSTEM WAIT LOADING PARTS ${name}`);
    return { writer, reader: connect(), prompt: connect(), aside: connect(), close };
  } catch (error) {
    await close();
    throw error;
  } finally {
    restoreCrashSignals();
  }
}

export async function rowsOf<Row>(session: Session, sql: string): Promise<Row[]> {
  return (await session.queryAsync(sql, { format: "JSON" }).catch(rethrow)).json<{ data: Row[] }>().data;
}

export function rethrow(error: unknown): never {
  throw engineError((error as Error).message);
}
