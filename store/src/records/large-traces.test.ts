import { createHash } from "node:crypto";
import { ATTR } from "@headwater/model";
import { expect, test } from "vitest";
import { select } from "../engine/engine.ts";
import { storedTable } from "../schema/table.ts";
import { span } from "../testing/samples.ts";
import { temporaryEngine } from "../testing/temporary-store.ts";

const db = temporaryEngine();

test("a history that is resent a hundred times takes under twice the room of one copy", async () => {
  const MESSAGE_BYTES = 2400;
  const store = await db.open();
  const { traceId } = span();
  let history = "";
  const calls = Array.from({ length: 100 }, (_, at) => {
    history += createHash("shake256", { outputLength: MESSAGE_BYTES }).update(`${at}`).digest("base64");
    return span({ traceId, attributes: { [ATTR.input]: history } });
  });
  while (calls.length > 0) await store.put(calls.splice(0, 20));
  await db.engine.command(`OPTIMIZE TABLE ${storedTable("records", db.engine.cluster)} FINAL`);
  const sql = `SELECT toFloat64(sum(bytes_on_disk)) AS bytes FROM system.parts
    WHERE active AND database = currentDatabase() AND table LIKE 'records%'`;
  const [{ bytes }] = await select(db.engine, sql);
  expect(bytes / (100 * MESSAGE_BYTES)).toBeLessThan(2);
});
