import { randomBytes } from "node:crypto";
import {
  type Database,
  type Engine,
  openDatabase,
  openEmbeddedEngine,
  openRemoteEngine,
  type QueryCaps,
  type RemoteOptions,
  startUpError,
} from "@headwater/store";
import { placeSecret, readSecret } from "./secret-file.ts";

/** Where a store is, and how to get in. */
export interface StorageOptions {
  dataDir: string;
  /** Without it, ClickHouse runs in this process, in the data directory. */
  clickhouse?: RemoteOptions;
  /** By default, the one in the data directory. */
  secret?: string;
  queryCaps?: QueryCaps;
}

export function openEngine({ dataDir, clickhouse }: StorageOptions, how?: { create: boolean }): Promise<Engine> {
  return clickhouse ? openRemoteEngine(clickhouse, how) : openEmbeddedEngine(dataDir, how);
}

export async function openStorage(options: StorageOptions, shared = false): Promise<Database> {
  const { dataDir, clickhouse, queryCaps: caps } = options;
  const engine = await openEngine(options);
  try {
    const secret = options.secret ?? readSecret(dataDir) ?? placeSecret(dataDir, randomBytes(32).toString("hex"));
    return await openDatabase(engine, { secret, shared, caps });
  } catch (error) {
    await engine.close();
    throw clickhouse ? startUpError(error, clickhouse) : error;
  }
}
