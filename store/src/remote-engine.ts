import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { Engine } from "./engine.ts";

export interface RemoteOptions {
  url: string;
  database: string;
  username: string;
  password: string;
}

/** A ClickHouse server, over HTTP. */
export async function openRemoteEngine(options: RemoteOptions): Promise<Engine> {
  const { createClient, ClickHouseLogLevel } = await import("@clickhouse/client");
  const connect = (database?: string) =>
    createClient({
      ...options,
      database,
      application: "headwater",
      request_timeout: 150_000,
      log: { level: ClickHouseLogLevel.OFF },
      clickhouse_settings: {
        async_insert: 0,
        output_format_json_quote_64bit_integers: 1,
        input_format_parallel_parsing: 0,
        max_execution_time: 120,
        // Or an error halfway through a result would come after a 200.
        wait_end_of_query: 1,
      },
    });
  const outside = connect();
  await outside
    .command({ query: "CREATE DATABASE IF NOT EXISTS {name:Identifier}", query_params: { name: options.database } })
    .finally(() => outside.close());
  const client = connect(options.database);
  return {
    async command(query) {
      await client.command({ query });
    },
    async insert(table, rows) {
      const query = `INSERT INTO ${table} FORMAT JSONEachRow`;
      await buffer((await client.exec({ query, values: Readable.from([rows], { objectMode: false }) })).stream);
    },
    query: async (sql, query_params, format) =>
      buffer((await client.exec({ query: `${sql}\nFORMAT ${format}`, query_params })).stream),
    close: () => client.close(),
  };
}
