import { LimitError } from "@headwater/model";
import type { Engine } from "./engine.ts";
import { RefusedError } from "./engine-errors.ts";

/** What one query across runs may use. */
export interface QueryCaps {
  seconds: number;
  memoryBytes: number;
}

/** The same engine, with caps on its queries. */
export function capped(engine: Engine, { seconds, memoryBytes }: QueryCaps): Engine {
  const caps = { max_execution_time: seconds, max_memory_usage: memoryBytes };
  const tooLong = `The query needs over ${seconds} s. Narrow it, or raise the server's --max-query-seconds.`;
  const overruns: Record<string, string | undefined> = {
    TIMEOUT_EXCEEDED: tooLong,
    TOO_SLOW: tooLong,
    MEMORY_LIMIT_EXCEEDED: `The query needs over ${memoryBytes} bytes of memory. Narrow it, or raise the server's --max-query-memory-bytes.`,
  };
  return {
    ...engine,
    query: (sql, params, format, settings, signal) =>
      (engine.queryAside ?? engine.query)(sql, params, format, { ...caps, ...settings }, signal).catch((error) => {
        const overrun = error instanceof RefusedError && error.reason && overruns[error.reason];
        throw overrun ? new LimitError(overrun) : error;
      }),
  };
}

/** The same engine, for queries that are of no use once the signal has come. They then throw its reason. */
export function until(engine: Engine, signal: AbortSignal): Engine {
  return {
    ...engine,
    query: (sql, params, format, settings) =>
      engine.query(sql, params, format, settings, signal).finally(() => signal.throwIfAborted()),
  };
}
