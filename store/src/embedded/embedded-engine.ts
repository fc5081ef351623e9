import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@headwater/model";
import type { RawInsertParams } from "chdb";
import pLimit from "p-limit";
import type { Engine, Settings } from "../engine/engine.ts";
import { withLiterals } from "../engine/literals.ts";
import { TSV_SETTINGS } from "../engine/tsv.ts";
import { lockDirectory } from "./directory.ts";
import { DiskFaultError, Guard, type Statement } from "./guard.ts";
import { type Lane, rethrow } from "./sessions.ts";
import { setAsideUnder } from "./table-files.ts";

export { DirectoryInUseError } from "./directory.ts";

const CATCH_UP_MS = 2000;
const KILL_MS = 50;

interface EmbeddedOptions {
  create?: boolean;
  /** Told when the disk fails, and what was written since the last acknowledgement is rolled back. */
  onDiskFault?(cause: Error): void;
}

/** ClickHouse inside this process. A process can have only one data directory open at a time. */
export async function openEmbeddedEngine(dataDir: string, options: EmbeddedOptions = {}): Promise<Engine> {
  const { create = true, onDiskFault = () => {} } = options;
  if (!create && !existsSync(join(dataDir, "clickhouse")))
    throw new InputError(`There is no store in ${dataDir}. Say where it is with --data or --clickhouse-url.`);
  const directory = await lockDirectory(dataDir);
  const guard = await Guard.open(directory.path, onDiskFault).catch((error: Error) => {
    directory.unlock();
    throw new InputError(`The store in ${dataDir} cannot be opened (${error.message}).`);
  });
  const turns = { reader: pLimit(1), writer: pLimit(1), prompt: pLimit(1), aside: pLimit(1) };
  const write = async (lane: Lane, statement: Statement<unknown>): Promise<void> =>
    void (await turns[lane](() => guard.write(lane, statement)));

  // Or on an idle server, the snapshot would keep the parts that an expiry has had the engine delete.
  const catchingUp = setInterval(() => write("aside", async () => {}).catch(() => {}), CATCH_UP_MS).unref();

  async function insert(lane: Lane, rows: RawInsertParams & { values: Buffer }): Promise<void> {
    // chdb appends the rows to the statement. Its parser ends them at a blank line, and would run the rest as SQL.
    if (rows.values.includes("\n\n")) throw new Error(`The rows for ${rows.table} hold a blank line.`);
    await write(lane, (session) => session.insert(rows));
  }

  /**
   * Not as a stream: chdb plans those on the calling thread, which is the one that takes in traces.
   * Nor with bound values: it runs one such query at a time in all the process, so a slow search would stop the rest.
   */
  const queryOn =
    (lane: Lane): Engine["query"] =>
    (sql, params, format, settings, signal) =>
      turns[lane](async () => {
        signal?.throwIfAborted();
        const tag = signal && { log_comment: randomUUID() };
        const query = withLiterals(sql, params).sql + clause({ ...settings, ...tag });
        // chdb's own signal only stops the waiting. A kill can come before its query has begun, so it is repeated.
        const kill = `KILL QUERY WHERE Settings['log_comment'] = '${tag?.log_comment}' ASYNC`;
        const killing =
          signal && setInterval(() => signal.aborted && queryOn("reader")(kill, {}, format).catch(() => {}), KILL_MS);
        try {
          return (await guard.read(lane, (session) => session.queryAsync(query, { format }))).bytes();
        } finally {
          clearInterval(killing);
        }
      });

  return {
    command: (sql) => write("writer", (session) => session.queryAsync(sql)),
    insert: (table, values, settings) => insert("writer", { table, values, format: "JSONEachRow", settings }),
    insertPromptly: (table, columns, values) =>
      insert("prompt", { table, columns, values, format: "TSV", settings: TSV_SETTINGS }),
    query: queryOn("reader"),
    queryPromptly: queryOn("prompt"),
    queryAside: queryOn("aside"),
    async *stream(sql, settings) {
      // With no merges and nothing else under way, it reads only what is in the snapshot.
      const reader = await guard.read("reader", (session) =>
        session.queryAsync("SYSTEM STOP MERGES").then(() => session),
      );
      try {
        for await (const chunk of reader.queryStream(sql + clause(settings), { format: "JSONEachRow" }))
          yield chunk.raw();
      } catch (error) {
        rethrow(error);
      } finally {
        await guard.write("writer", (session) => session.queryAsync("SYSTEM START MERGES")).catch(() => {});
      }
      // A recovery closes the session, and chdb then ends the stream as if it were whole.
      if (!reader.open) throw new DiskFaultError();
    },
    damagedParts() {
      const tables = join(directory.path, "store");
      return setAsideUnder(tables).map(({ path }) => join(tables, path));
    },
    async close() {
      clearInterval(catchingUp);
      await Promise.all(Object.values(turns).map((turn) => turn(() => {})));
      await guard.close().finally(directory.unlock);
    },
  };
}

function clause(settings: Settings = {}): string {
  const pairs = Object.entries(settings).map(([name, value]) => `${name} = '${value}'`);
  return pairs.length > 0 ? `\nSETTINGS ${pairs.join(", ")}` : "";
}
