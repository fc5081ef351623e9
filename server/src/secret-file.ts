// The file `secret`, in a data directory or a backup.
import { randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@headwater/model";

export const secretFile = (folder: string): string => join(folder, "secret");

export function readSecret(folder: string): string | undefined {
  const file = secretFile(folder);
  return using(file, () => (existsSync(file) ? readFileSync(file, "utf8").trim() : undefined));
}

/** Gives the secret that is there afterwards, which is another if one was there first. */
export function placeSecret(folder: string, secret: string): string {
  const file = secretFile(folder);
  const draft = `${file}.${randomUUID()}`;
  return using(file, () => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(draft, `${secret}\n`, { mode: 0o600, flush: true });
    try {
      // Unlike a rename, a link never replaces what another process has just put there.
      linkSync(draft, file);
    } catch {
      // Some file systems have no links.
      if (!existsSync(file)) writeFileSync(file, `${secret}\n`, { mode: 0o600, flush: true, flag: "wx" });
    } finally {
      rmSync(draft);
    }
    return readFileSync(file, "utf8").trim();
  });
}

function using<Result>(file: string, act: () => Result): Result {
  try {
    return act();
  } catch (error) {
    throw new InputError(`The secret in ${file} cannot be used (${(error as Error).message}); set HEADWATER_SECRET.`);
  }
}
