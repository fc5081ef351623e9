// A proxy such as nginx may end a reply cleanly though ClickHouse broke it off. So a reply must show that it is whole.
import { randomUUID } from "node:crypto";
import { StoreUnavailableError } from "./engine-errors.ts";
import type { Connection, Statement } from "./remote-connection.ts";

const NEWLINE = 10;

const cutShort = (): Error => new StoreUnavailableError("ClickHouse's reply broke off before its end.");

/** ClickHouse finishes the statement before it answers, so an error never comes after a 200. */
export async function finished(
  { send }: Connection,
  statement: Statement,
): Promise<{ body: Buffer; resultRows: number }> {
  const { summary, chunks } = await send({ ...statement, settings: { ...statement.settings, wait_end_of_query: 1 } });
  const pieces: Uint8Array[] = [];
  for await (const chunk of chunks) pieces.push(chunk);
  return { body: Buffer.concat(pieces), resultRows: Number(summary?.result_rows) };
}

/** A line for each row, and as many as the reply's header has counted. */
export async function allRows(connection: Connection, statement: Statement): Promise<Buffer> {
  const { body, resultRows } = await finished(connection, statement);
  let rows = 0;
  for (let at = body.indexOf(NEWLINE); at >= 0; at = body.indexOf(NEWLINE, at + 1)) rows++;
  if (rows < resultRows) throw cutShort();
  return body;
}

/** Lines of JSON, as they come. No header can count those, so ClickHouse is asked to write a mark after the last. */
export async function* streamedRows({ send }: Connection, { sql, settings }: Statement): AsyncIterable<Uint8Array> {
  const mark = randomUUID();
  const { chunks } = await send({
    sql: `SELECT formatRowNoNewline('JSONEachRow', *) FROM (${sql})\nFORMAT CustomSeparated`,
    settings: { ...settings, format_custom_escaping_rule: "Raw", format_custom_result_after_delimiter: mark },
  });
  let tail = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([tail, chunk]);
    tail = bytes.subarray(-mark.length);
    yield bytes.subarray(0, -mark.length);
  }
  if (`${tail}` !== mark) throw cutShort();
}
