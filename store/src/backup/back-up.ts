import { InputError, plural } from "@headwater/model";
import type { Engine } from "../engine/engine.ts";
import { schemaOf } from "../schema/migrations.ts";
import { storedFingerprint } from "../service/secret.ts";
import { type Manifest, type TableEntry, writeManifest } from "./manifest.ts";
import { checkNotRestoring } from "./restores.ts";
import { writeTable } from "./table-file.ts";
import { backedUpTables, standingRows } from "./tables.ts";

const EXPORT_SETTINGS = {
  // Rows can be large, and these bound how many are in memory.
  max_block_size: 256,
  max_threads: 1,
  output_format_parallel_formatting: 0,
  max_result_bytes: 0,
  max_execution_time: 0,
  // The store that is restored may be in another time zone.
  date_time_output_format: "iso",
  output_format_json_quote_denormals: 1,
};

/**
 * Copies every project into an empty folder, and changes nothing in the store.
 * `addSecret` is given the fingerprint of the store's secret, before the manifest makes the backup whole.
 */
export async function backUp(
  engine: Engine,
  folder: string,
  addSecret: (fingerprint: string) => void,
): Promise<Manifest> {
  const createdAt = new Date().toISOString();
  const schema = await schemaOf(engine);
  await checkNotRestoring(engine);
  const secretFingerprint = await storedFingerprint(engine);
  if (!secretFingerprint) throw new InputError("There is no Headwater store there to back up.");
  const damaged = engine.damagedParts?.() ?? [];
  if (damaged.length > 0)
    throw new InputError(
      `The store has set aside ${plural(damaged.length, "damaged part")}, so a backup could lack records. ` +
        `To back up the rest, move these out of the data directory: ${damaged.join(", ")}`,
    );
  const tables: TableEntry[] = [];
  for (const table of backedUpTables(schema)) {
    const lines = engine.stream(`SELECT * FROM ${standingRows(table)}`, EXPORT_SETTINGS);
    tables.push(await writeTable(folder, table.name, lines));
  }
  addSecret(secretFingerprint);
  return writeManifest(folder, { createdAt, schema, secretFingerprint, tables });
}
