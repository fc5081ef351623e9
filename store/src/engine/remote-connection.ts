// Requests to a ClickHouse server. None waits for ever, and no error quotes data.
import { STATUS_CODES } from "node:http";
import { Agent } from "node:https";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { Params, Settings } from "./engine.ts";
import { engineError, RefusedError, StoreUnavailableError, TooLargeError } from "./engine-errors.ts";
import { withLiterals } from "./literals.ts";

export interface ConnectionOptions {
  url: string;
  username: string;
  password: string;
  /** The authorities to trust, in PEM. By default, Node's own. */
  ca?: string;
  /** The silence after which a request is given up. */
  timeoutSeconds: number;
}

export interface Statement {
  sql: string;
  params?: Params;
  settings?: Settings;
  rows?: Buffer;
  signal?: AbortSignal;
}

interface Reply {
  summary?: { result_rows: string };
  chunks: AsyncIterable<Uint8Array>;
}

export interface Connection {
  send(statement: Statement): Promise<Reply>;
  close(): Promise<void>;
}

/** Enough that slow questions leave room for inserts. */
const MOST_SOCKETS = 64;
/** ClickHouse notices only now and then that a query's time is up. */
const GRACE_SECONDS = 5;
const NOT_CLICKHOUSE = "The reply is not from ClickHouse's HTTP interface.";

export async function connect(options: ConnectionOptions, database: string): Promise<Connection> {
  const { createClient, ClickHouseLogLevel } = await import("@clickhouse/client");
  const { username, password, ca, timeoutSeconds } = options;
  const { origin, pathname, protocol } = new URL(options.url);
  const client = createClient({
    url: origin,
    pathname: pathname === "/" ? undefined : pathname,
    username,
    password,
    database,
    application: "headwater",
    max_open_connections: MOST_SOCKETS,
    http_agent: protocol === "https:" ? new Agent({ ca, keepAlive: true, maxSockets: MOST_SOCKETS }) : undefined,
    // The client's own timer does not cover all of a request, so `send` keeps the time.
    request_timeout: 2 ** 31 - 1,
    log: { level: ClickHouseLogLevel.OFF },
  });

  function explain(error: unknown): Error {
    if (error instanceof StoreUnavailableError || error instanceof RefusedError || error instanceof TooLargeError)
      return error;
    const { code } = error as NodeJS.ErrnoException;
    if (!code || code.startsWith("HPE_")) return new StoreUnavailableError(NOT_CLICKHOUSE);
    const advice = /CERT|SIGNATURE/.test(code) ? " Its certificate is not trusted: see --clickhouse-ca." : "";
    return new StoreUnavailableError(`The connection to ClickHouse failed (${code}).${advice}`);
  }

  async function send(statement: Statement): Promise<Reply> {
    const { sql, params, settings, rows, signal } = withLongValuesInBody(statement);
    const cap = settings?.max_execution_time;
    const seconds = Math.max(timeoutSeconds, cap ? Number(cap) + GRACE_SECONDS : 0);
    const abandon = new AbortController();
    try {
      signal?.throwIfAborted();
      const request = client.exec({
        query: sql,
        query_params: params,
        clickhouse_settings: settings,
        // The client's own errors lack the HTTP status, which is all that a proxy tells.
        ignore_error_response: true,
        abort_signal: signal ? AbortSignal.any([signal, abandon.signal]) : abandon.signal,
        ...(rows && { values: Readable.from([rows], { objectMode: false }) }),
      });
      const { stream, summary, response_headers: headers, http_status_code: status } = await within(seconds, request);
      const code = headers["x-clickhouse-exception-code"];
      if (code) throw engineError(await within(seconds, text(stream)), `${Number(code)}`);
      if (status === 200 && headers["x-clickhouse-query-id"]) return { summary, chunks: chunksOf(stream, seconds) };
      stream.destroy();
      if (status === 413) throw new TooLargeError(rows?.length ?? Buffer.byteLength(sql));
      throw new StoreUnavailableError(`${NOT_CLICKHOUSE} Its status is ${status} ${STATUS_CODES[`${status}`] ?? ""}.`);
    } catch (error) {
      abandon.abort();
      throw explain(error);
    }
  }

  async function* chunksOf(reply: Readable, seconds: number): AsyncIterable<Uint8Array> {
    try {
      const chunks = reply[Symbol.asyncIterator]();
      for (;;) {
        const { done, value } = await within(seconds, chunks.next());
        if (done) return;
        yield value;
      }
    } catch (error) {
      throw explain(error);
    } finally {
      if (!reply.readableEnded) reply.destroy();
    }
  }

  return { send, close: () => client.close() };
}

function within<Result>(seconds: number, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const giveUp = () =>
      reject(new StoreUnavailableError(`ClickHouse was silent for ${seconds} s (--clickhouse-timeout-seconds).`));
    const timer = setTimeout(giveUp, seconds * 1000);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

const LONGEST_BOUND_VALUE = 1000;
const DEFAULT_MAX_QUERY_SIZE = 2 ** 18;

/** Bound values travel in the URL, which ClickHouse and proxies limit. So a long one is sent as a literal. */
function withLongValuesInBody(statement: Statement): Statement {
  const { settings } = statement;
  const isLong = (value: unknown): boolean =>
    encodeURIComponent(`${value}`.toWellFormed()).length > LONGEST_BOUND_VALUE;
  const { sql, params } = withLiterals(statement.sql, statement.params ?? {}, isLong);
  const room = sql === statement.sql ? undefined : { max_query_size: DEFAULT_MAX_QUERY_SIZE + Buffer.byteLength(sql) };
  return { ...statement, sql, params, settings: { ...settings, ...room } };
}
