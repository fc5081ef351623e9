import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { InputError } from "@headwater/model";
import {
  checkSecret,
  type Database,
  type Engine,
  openDatabase,
  openEmbeddedEngine,
  openRemoteEngine,
  type QueryCaps,
  type RemoteOptions,
  startUpError,
  WrongSecretError,
} from "@headwater/store";
import { placeSecret, readSecret, secretFile } from "./secret-file.ts";

/** Where a store is, and how to get in. */
export interface StorageOptions {
  dataDir: string;
  /** Without it, ClickHouse runs in this process, in the data directory. */
  clickhouse?: RemoteOptions;
  /** By default, the one in the data directory. */
  secret?: string;
  queryCaps?: QueryCaps;
  onDiskFault?(cause: Error): void;
}

export function openEngine(options: StorageOptions, how?: { create: boolean }): Promise<Engine> {
  const { dataDir, clickhouse, onDiskFault } = options;
  return clickhouse ? openRemoteEngine(clickhouse, how) : openEmbeddedEngine(dataDir, { ...how, onDiskFault });
}

export async function openStorage(options: StorageOptions, shared = false): Promise<Database> {
  const { dataDir, clickhouse, queryCaps: caps } = options;
  const engine = await openEngine(options);
  let made: string | undefined;
  try {
    let secret = options.secret ?? readSecret(dataDir);
    if (!secret && !(await checkSecret(engine, secret))) {
      made = randomBytes(32).toString("hex");
      secret = placeSecret(dataDir, made);
      if (secret === "") throw new InputError(`${secretFile(dataDir)} is empty. Remove it, and a secret will be made.`);
    }
    return await openDatabase(engine, { secret: secret as string, shared, caps });
  } catch (error) {
    await engine.close();
    // Another process gave the new store its secret first.
    if (error instanceof WrongSecretError && made && made === readSecret(dataDir)) rmSync(secretFile(dataDir));
    throw clickhouse ? startUpError(error, clickhouse) : error;
  }
}
