// Moving a whole store, and the secret without which it does not open.
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { InputError } from "@headwater/model";
import { backUp, DirectoryInUseError, fingerprintOf, type Manifest, restore, verifyBackup } from "@headwater/store";
import { placeSecret, readSecret, secretFile } from "./secret-file.ts";
import { openEngine, type StorageOptions } from "./storage.ts";

export interface Moved {
  manifest: Manifest;
  /** The file that now holds the store's secret, if any does. */
  secretFile?: string;
}

export async function backUpStore(options: StorageOptions, folder: string): Promise<Moved> {
  const engine = await openEngine(options, { create: false }).catch((error) => {
    if (!(error instanceof DirectoryInUseError)) throw error;
    throw new InputError(
      `The store in ${options.dataDir} is locked while its server runs. Stop the server, back up, and start it again.`,
    );
  });
  try {
    makeEmptyFolder(folder);
    const manifest = await backUp(engine, folder, (fingerprint) => {
      const secret = readSecret(options.dataDir);
      if (secret !== undefined && fingerprintOf(secret) === fingerprint) placeSecret(folder, secret);
    });
    return { manifest, secretFile: existsSync(secretFile(folder)) ? secretFile(folder) : undefined };
  } finally {
    await engine.close();
  }
}

export async function restoreStore(options: StorageOptions, folder: string): Promise<Moved & { wasDone: boolean }> {
  const { dataDir } = options;
  const manifest = await verifyBackup(folder);
  const differs = (secret?: string): boolean =>
    secret !== undefined && fingerprintOf(secret) !== manifest.secretFingerprint;
  const carried = readSecret(folder);
  if (differs(carried)) throw new InputError(`The backup in ${folder} is damaged: its secret is not its store's.`);
  if (differs(options.secret))
    throw new InputError("HEADWATER_SECRET is not the secret of the store in this backup. Unset it, or set that one.");
  const needsFile = options.secret === undefined;
  if (needsFile && differs(readSecret(dataDir)))
    throw new InputError(`${secretFile(dataDir)} is the secret of another store. Choose a new directory with --data.`);

  const engine = await openEngine(options);
  try {
    const wasDone = !(await restore(engine, folder, manifest, () => {
      if (needsFile && carried) placeSecret(dataDir, carried);
    }));
    const placed = needsFile && readSecret(dataDir) !== undefined;
    return { manifest, wasDone, secretFile: placed ? secretFile(dataDir) : undefined };
  } finally {
    await engine.close();
  }
}

function makeEmptyFolder(folder: string): void {
  let entries: string[];
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    entries = readdirSync(folder);
  } catch (error) {
    throw new InputError(`The folder ${folder} cannot be used (${(error as NodeJS.ErrnoException).code}).`);
  }
  if (entries.length > 0) throw new InputError(`${folder} is not empty. Give a new folder for each backup.`);
}
