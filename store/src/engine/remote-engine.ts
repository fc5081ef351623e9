import { InputError } from "@headwater/model";
import { onCluster } from "../schema/table.ts";
import { consistentSettings, hasReplicatedTables, insertSettings } from "./consistency.ts";
import { COMMON_SETTINGS, type Engine, type Settings, select } from "./engine.ts";
import { RefusedError, StoreUnavailableError } from "./engine-errors.ts";
import { type Connection, type ConnectionOptions, connect, type Statement } from "./remote-connection.ts";
import { splittingInserts } from "./split-inserts.ts";
import { TSV_SETTINGS } from "./tsv.ts";
import { allRows, finished, streamedRows } from "./whole-replies.ts";

export interface RemoteOptions extends ConnectionOptions {
  database: string;
  cluster?: string;
}

const OLDEST_VERSION = "26.7";
const GREETING_SECONDS = 10;
/** Otherwise ClickHouse goes on with a query whose connection has closed. */
const STOPPABLE = { readonly: 2, cancel_http_readonly_queries_on_client_close: 1 };

/** A ClickHouse server, over HTTP. Unless `create` is false, a database that is not there is made. */
export async function openRemoteEngine(options: RemoteOptions, { create = true } = {}): Promise<Engine> {
  const { database, cluster, timeoutSeconds } = options;
  // With no settings yet, since an old server would refuse some before it told its version.
  const greeter = engineOn(
    await connect({ ...options, timeoutSeconds: Math.min(timeoutSeconds, GREETING_SECONDS) }, ""),
  );
  const outside = engineOn(await connect(options, ""));
  try {
    await checkVersion(greeter);
    const settings = {
      ...COMMON_SETTINGS,
      ...(await consistentSettings(greeter, cluster)),
      insert_quorum_timeout: timeoutSeconds * 1000,
      http_write_exception_in_output_format: 0,
    };
    // Look first: even with IF NOT EXISTS, creating needs a grant that a database's user may lack.
    const sql = "SELECT 1 FROM system.databases WHERE name = {database:String}";
    if ((await select(greeter, sql, { database })).length === 0) {
      if (!create) throw new InputError(`ClickHouse at ${options.url} has no database "${database}".`);
      await outside.command(`CREATE DATABASE IF NOT EXISTS ${identifier(database)}${onCluster(cluster)}`);
    }
    const engine = engineOn(await connect(options, database), settings);
    return { ...engine, cluster, isReplicated: () => hasReplicatedTables(engine) };
  } catch (error) {
    throw startUpError(error, options);
  } finally {
    await Promise.all([greeter.close(), outside.close()]);
  }
}

/** What stops a start is for whoever set it up to mend. */
export function startUpError(error: unknown, { url, username, database }: RemoteOptions): unknown {
  if (!(error instanceof RefusedError || error instanceof StoreUnavailableError)) return error;
  const login = `The user "${username}" or its password was refused. See --clickhouse-user and HEADWATER_CLICKHOUSE_PASSWORD.`;
  const advice: Record<string, string | undefined> = {
    AUTHENTICATION_FAILED: login,
    REQUIRED_PASSWORD: login,
    ACCESS_DENIED: `The user "${username}" lacks a grant. Create the database "${database}" for it, and give it the grants in docs/operations.md.`,
  };
  const cause = (error instanceof RefusedError && error.reason && advice[error.reason]) || error.message;
  return new InputError(`ClickHouse at ${url} cannot be used. ${cause}`, { cause: error });
}

function engineOn(connection: Connection, common: Settings = {}): Engine {
  const withCommon = (statement: Statement): Statement => ({
    ...statement,
    settings: { ...common, ...statement.settings },
  });
  const run = async (statement: Statement): Promise<void> => void (await finished(connection, withCommon(statement)));
  const inParts = splittingInserts();
  const insert = (sql: string, all: Buffer, settings: Settings = {}): Promise<void> =>
    settings.insert_deduplication_token
      ? run({ sql, rows: all, settings: { ...settings, deduplicate_insert: "enable" } })
      : inParts(all, (rows) => run({ sql, rows, settings }));
  return {
    command: (sql) => run({ sql }),
    insert: (table, rows, settings) =>
      insert(`INSERT INTO ${table} FORMAT JSONEachRow`, rows, { ...insertSettings(table), ...settings }),
    insertPromptly: (table, columns, rows) =>
      insert(`INSERT INTO ${table} (${columns.join()}) FORMAT TSV`, rows, TSV_SETTINGS),
    query: (sql, params, format, settings, signal) =>
      allRows(
        connection,
        withCommon({
          sql: `${sql}\nFORMAT ${format}`,
          params,
          settings: { ...settings, ...(signal && STOPPABLE) },
          signal,
        }),
      ),
    stream: (sql, settings) => streamedRows(connection, withCommon({ sql, settings })),
    close: connection.close,
  };
}

async function checkVersion(engine: Engine): Promise<void> {
  const reply = await engine.query("SELECT version()", {}, "TabSeparatedRaw");
  const version = /^[\d.]*/.exec(new TextDecoder().decode(reply))?.[0] ?? "";
  if (version.localeCompare(OLDEST_VERSION, "en", { numeric: true }) < 0)
    throw new InputError(`ClickHouse ${version} is too old: Headwater needs ${OLDEST_VERSION} or later.`);
}

const identifier = (name: string): string => `"${name.replace(/[\\"]/g, "\\$&")}"`;
