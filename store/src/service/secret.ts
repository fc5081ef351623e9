// The keys that records are digested under come from one secret, which is kept outside the database.
import { createSecretKey, hkdfSync, type KeyObject } from "node:crypto";
import { InputError } from "@headwater/model";
import { checkNotRestoring } from "../backup/restores.ts";
import { type Engine, jsonRows, select } from "../engine/engine.ts";
import { schemaOf } from "../schema/migrations.ts";

/** A key for one purpose in one project. It tells nothing of the secret, or of any other key. */
export function deriveKey(secret: string, project: string, purpose: string): KeyObject {
  return createSecretKey(Buffer.from(hkdfSync("sha256", secret, project, purpose, 32)));
}

export const fingerprintOf = (secret: string): string => deriveKey(secret, "", "fingerprint").export().toString("hex");

export async function storedFingerprint(engine: Engine): Promise<string | undefined> {
  if ((await schemaOf(engine)) === 0) return undefined;
  const sql = "SELECT fingerprint FROM secret_checks ORDER BY created_at, fingerprint LIMIT 1";
  return (await select<{ fingerprint: string }>(engine, sql))[0]?.fingerprint;
}

/** Under another secret no redelivery would be recognised, so a store keeps to the first that it is opened with. */
export class WrongSecretError extends InputError {
  constructor(given: string | undefined) {
    super(
      `This store was made with ${given === undefined ? "a secret that this process lacks" : "another secret"}. ` +
        "Set HEADWATER_SECRET to that one: " +
        "unless it was given so, it is in the file `secret` in the data directory of the first server.",
    );
  }
}

/** Changes nothing. Gives false for a store that has no secret yet, and throws if it has another, or is getting one from a backup. */
export async function checkSecret(engine: Engine, secret: string | undefined): Promise<boolean> {
  await checkNotRestoring(engine);
  const stored = await storedFingerprint(engine);
  if (stored === undefined) return false;
  if (secret === undefined || stored !== fingerprintOf(secret)) throw new WrongSecretError(secret);
  return true;
}

/** Of several processes that do this at once, the first wins. */
export async function adoptSecret(engine: Engine, secret: string): Promise<void> {
  await engine.insert("secret_checks", jsonRows([{ fingerprint: fingerprintOf(secret) }]));
  await checkSecret(engine, secret);
}
