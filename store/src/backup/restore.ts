import { InputError } from "@headwater/model";
import { type Engine, select } from "../engine/engine.ts";
import { LATEST_SCHEMA, migrate, schemaOf } from "../schema/migrations.ts";
import { storedTable, type Table } from "../schema/table.ts";
import { damaged, type Manifest, readManifest } from "./manifest.ts";
import { lastRestore, noteRestore } from "./restores.ts";
import { readTable } from "./table-file.ts";
import { backedUpTables, standingRows } from "./tables.ts";

/** Reads all of a backup, and throws unless it is whole and this program can restore it. */
export async function verifyBackup(folder: string): Promise<Manifest> {
  const manifest = await readManifest(folder);
  const { schema, tables } = manifest;
  if (schema > LATEST_SCHEMA)
    throw new InputError(`The backup in ${folder} was made by a newer Headwater (schema ${schema}). Upgrade.`);
  const names = (list: { name: string }[]): string => JSON.stringify(list.map(({ name }) => name).sort());
  if (names(tables) !== names(backedUpTables(schema)))
    throw damaged(folder, `its tables are not those of schema ${schema}`);
  for (const table of tables) for await (const _batch of readTable(folder, table));
  return manifest;
}

/**
 * Fills a store that no server has used, from a verified backup. Gives false if that was done already.
 * `addSecret` is called once the store is known to be this backup's.
 */
export async function restore(
  engine: Engine,
  folder: string,
  manifest: Manifest,
  addSecret: () => void,
): Promise<boolean> {
  const schema = await schemaOf(engine);
  const earlier = await lastRestore(engine);
  if (earlier ? earlier.backup !== manifest.id : await holdsRows(engine, schema)) {
    throw new InputError(
      "That store is in use, or holds another backup, and a restore does not mix two. " +
        "Choose a new one with --data or --clickhouse-database.",
    );
  }
  addSecret();
  if (earlier?.finished) return false;
  // The rows are in the form of the backup's schema. Later migrations run when a server opens the store.
  await migrate(engine, manifest.schema);
  await noteRestore(engine, { backup: manifest.id, finished: 0 });
  for (const table of backedUpTables(manifest.schema).toReversed()) {
    const entry = manifest.tables.find(({ name }) => name === table.name) as Manifest["tables"][number];
    // No server opens a store while a restore is unfinished, so all that is there came from this backup.
    if (earlier) await engine.command(`TRUNCATE TABLE ${storedTable(table.name, engine.cluster)} SYNC`);
    for await (const rows of readTable(folder, entry)) await engine.insert(table.name, rows);
    const rows = await countRows(engine, table);
    if (rows !== entry.rows)
      throw new InputError(`The table ${table.name} has ${rows} rows, not ${entry.rows}. Is another restore running?`);
  }
  await noteRestore(engine, { backup: manifest.id, finished: 1 });
  return true;
}

async function countRows(engine: Engine, table: Table): Promise<number> {
  const [{ rows }] = await select<{ rows: string }>(engine, `SELECT count() AS rows FROM ${standingRows(table)}`);
  return Number(rows);
}

async function holdsRows(engine: Engine, schema: number): Promise<boolean> {
  for (const { name } of backedUpTables(schema)) {
    if ((await select(engine, `SELECT 1 FROM ${name} LIMIT 1`)).length > 0) return true;
  }
  return false;
}
