export type Params = Record<string, string | number | string[]>;

/** ClickHouse's settings for one statement. They are ours, and never hold users' text. */
export type Settings = Record<string, string | number>;

export const COMMON_SETTINGS: Settings = {
  // Room for merges and erasures, which are what frees a disk.
  min_free_disk_bytes_to_perform_insert: 128 * 2 ** 20,
  async_insert: 0,
  output_format_json_quote_64bit_integers: 1,
  // The parallel parser refuses very long rows.
  input_format_parallel_parsing: 0,
  date_time_input_format: "best_effort",
  // Or a read with FINAL unpacks every column of a granule in each part, only to find that the trace is not there.
  optimize_move_to_prewhere_if_final: 1,
  // Or the planner sorts the editions of all runs, which takes longer than the query that they are for.
  use_index_for_in_with_subqueries_max_values: 100_000,
  // Or a short or common part of a word is looked for in all the text, and not in the index.
  text_index_like_min_pattern_length: 2,
  text_index_like_max_postings_to_read: 2 ** 31,
};

/** What the store needs from a ClickHouse, wherever it runs. Callers give values only as `{name:Type}` params. */
export interface Engine {
  /** The cluster that the tables are spread over, if any. */
  cluster?: string;
  /** Whether several nodes hold the same rows. The embedded engine has no such question. */
  isReplicated?(): Promise<boolean>;
  /** Runs a statement that takes no values and returns nothing. */
  command(sql: string): Promise<void>;
  /**
   * Takes JSONEachRow. Once this resolves, the rows are on disk. They go in parts if a proxy wants that, unless they
   * have an `insert_deduplication_token`.
   */
  insert(table: string, rows: Buffer, settings?: Settings): Promise<void>;
  /** For rows that a sender waits for. It takes `tsvRow`s, and waits behind no `insert`. */
  insertPromptly(table: string, columns: readonly string[], rows: Buffer): Promise<void>;
  /** 64-bit integers come back quoted. The signal stops the query in ClickHouse too. */
  query(
    sql: string,
    params: Params,
    format: "JSONEachRow" | "TabSeparatedRaw",
    settings?: Settings,
    signal?: AbortSignal,
  ): Promise<Uint8Array>;
  /** For a short query that a write waits for, where `query` would wait behind slow ones. */
  queryPromptly?: Engine["query"];
  /** For a query that may take long, where `query` would have analysis and sealing wait behind it. */
  queryAside?: Engine["query"];
  /** JSONEachRow, for a result of any size. One at a time, and not beside queries. */
  stream(sql: string, settings: Settings): AsyncIterable<Uint8Array>;
  /** The folders of parts that were found damaged, and set aside. A server keeps watch on its own. */
  damagedParts?(): string[];
  close(): Promise<void>;
}

/** One project's part of an engine. */
export interface Scope {
  engine: Engine;
  project: string;
}

/** The condition for the params `project` and `traceIds`. */
export const OF_TRACES = "project = {project:String} AND trace_id IN {traceIds:Array(String)}";

export async function select<Row>(engine: Engine, sql: string, params: Params = {}): Promise<Row[]> {
  const lines = new TextDecoder().decode(await engine.query(sql, params, "JSONEachRow")).split("\n");
  return lines.filter((line) => line !== "").map((line) => JSON.parse(line));
}

/** ClickHouse refuses a whole insert for one lone surrogate, so text columns must be well formed. */
export function jsonRows(rows: object[]): Buffer {
  return Buffer.concat(rows.map((row) => Buffer.from(`${JSON.stringify(row)}\n`)));
}

const LIST_PARAM_LENGTH = 1000;

/** Asks about a long list in pieces, since a bound list has to fit in a query. */
export async function inPieces<Row>(list: string[], ask: (piece: string[]) => Promise<Row[]>): Promise<Row[]> {
  const answers: Row[][] = [];
  for (let from = 0; from < list.length; from += LIST_PARAM_LENGTH) {
    answers.push(await ask(list.slice(from, from + LIST_PARAM_LENGTH)));
  }
  return answers.flat();
}
