// The folder that the embedded engine keeps its files in, and whether it is fit for use.
import { randomBytes } from "node:crypto";
import { closeSync, mkdirSync, openSync, realpathSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "@headwater/model";
import { errnoName } from "../engine/engine-errors.ts";

const PROBE_BYTES = 2 ** 20;

export class DirectoryInUseError extends InputError {
  constructor(dataDir: string) {
    super(
      `The data directory ${dataDir} is in use by another Headwater process; stop that one, or choose another with --data.`,
    );
  }
}

export interface Directory {
  path: string;
  unlock(): void;
}

/** The engine has a lock too, but files are put back while it is closed. This one also ends with the process. */
export async function lockDirectory(dataDir: string): Promise<Directory> {
  const { tryLock } = await import("fs-native-extensions");
  const path = join(dataDir, "clickhouse");
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    const lock = openSync(join(path, "lock"), "a");
    const unlock = (): void => closeSync(lock);
    if (tryLock(lock)) return { path: realpathSync(path), unlock };
    unlock();
  } catch (error) {
    throw new InputError(`The data directory ${dataDir} cannot be used (${(error as Error).message}).`);
  }
  throw new DirectoryInUseError(dataDir);
}

/** Why the folder does not take a write just now, if it does not. */
export async function writeFailure(path: string): Promise<Error | undefined> {
  const file = join(path, "probe");
  try {
    await writeFile(file, randomBytes(PROBE_BYTES), { flush: true }).finally(() => rm(file, { force: true }));
  } catch (error) {
    const { errno = 0, syscall } = error as NodeJS.ErrnoException;
    return new Error(`The disk answered ${errnoName(-errno)} to ${syscall}.`);
  }
}
