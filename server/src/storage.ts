import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@headwater/model";
import {
  type Database,
  type Engine,
  openDatabase,
  openEmbeddedEngine,
  openRemoteEngine,
  type RemoteOptions,
} from "@headwater/store";

/** Where a store is, and how to get in. */
export interface StorageOptions {
  dataDir: string;
  /** Without it, ClickHouse runs in this process, in the data directory. */
  clickhouse?: RemoteOptions;
  /** By default, the one in the data directory. */
  secret?: string;
}

export async function openStorage(options: StorageOptions, shared = false): Promise<Database> {
  const engine = await openEngine(options);
  try {
    return await openDatabase(engine, { secret: options.secret ?? secretIn(options.dataDir), shared });
  } catch (error) {
    await engine.close();
    throw error;
  }
}

export function openEngine({ dataDir, clickhouse }: StorageOptions): Promise<Engine> {
  return clickhouse ? openRemoteEngine(clickhouse) : openEmbeddedEngine(dataDir);
}

/** Made on first use. */
function secretIn(dataDir: string): string {
  const file = join(dataDir, "secret");
  try {
    if (!existsSync(file)) {
      mkdirSync(dataDir, { recursive: true, mode: 0o700 });
      writeFileSync(`${file}.new`, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
      renameSync(`${file}.new`, file);
    }
    return readFileSync(file, "utf8").trim();
  } catch (error) {
    throw new InputError(`The secret in ${file} cannot be used (${(error as Error).message}); set HEADWATER_SECRET.`);
  }
}
