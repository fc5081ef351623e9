import { openDatabase, openRemoteEngine, StoreBusyError } from "@headwater/store";
import { expect, onTestFinished, test } from "vitest";
import { select } from "../../../store/src/engine/engine.ts";
import { LATEST_SCHEMA, migrate, tablesAt } from "../../../store/src/schema/migrations.ts";
import { span } from "../../../store/src/testing/samples.ts";
import { newDatabase } from "../../../store/src/testing/temporary-store.ts";
import { startCluster } from "./cluster.mjs";

const secret = "for tests";

async function open(options) {
  const engine = await openRemoteEngine(options);
  onTestFinished(() => engine.close());
  return engine;
}

test("traces are spread over the shards, and copies of a record meet on one", async () => {
  const options = newDatabase();
  const engine = await open(options);
  const store = (await openDatabase(engine, { secret })).project("default");
  const records = Array.from({ length: 40 }, () => store.prepare(span()));
  await store.write(records);
  await store.write(records);
  const shards = await select(engine, "SELECT toUInt32(count()) AS rows FROM records FINAL GROUP BY _shard_num");
  expect(shards).toHaveLength(2);
  expect(shards[0].rows + shards[1].rows).toBe(40);

  const alone = await open({ ...options, cluster: undefined });
  await expect(openDatabase(alone, { secret })).rejects.toThrow("made on a cluster");
});

test("a cluster that could not keep an acknowledgement is refused", async () => {
  await expect(open({ ...newDatabase(), cluster: "copies" })).rejects.toThrow("internal_replication");
  await expect(open({ ...newDatabase(), cluster: "uneven" })).rejects.toThrow("same number of replicas");
});

test("two replicas register each table in ZooKeeper, and a write that they cannot take is not acknowledged", async () => {
  const { url, stop } = await startCluster("replicas");
  onTestFinished(stop);
  const options = { ...newDatabase(), url, cluster: "replicas" };
  const engine = await open(options);
  // These replicas are read-only, so they can only create their tables.
  const command = async (sql) => sql.startsWith("ALTER") || engine.command(sql);
  await migrate({ ...engine, insert: async () => {}, command });
  const replicated = await select(engine, "SELECT table FROM system.replicas WHERE total_replicas = 2");
  expect(replicated.map(({ table }) => table)).toEqual(
    expect.arrayContaining(tablesAt(LATEST_SCHEMA).map(({ name }) => `${name}_local`)),
  );
  expect(await select(engine, "SELECT toString(getSetting('insert_quorum')) AS quorum")).toEqual([{ quorum: "2" }]);
  const impatient = await open({ ...options, timeoutSeconds: 5 });
  await expect(impatient.insert("write_checks", Buffer.from('{"id":0}\n'))).rejects.toThrow(StoreBusyError);
});
