// The keys that records are digested under come from one secret, which is kept outside the database.
import { createSecretKey, hkdfSync, type KeyObject } from "node:crypto";
import { InputError } from "@headwater/model";
import { type Engine, jsonRows, select } from "./engine.ts";

/** A key for one purpose in one project. It tells nothing of the secret, or of any other key. */
export function deriveKey(secret: string, project: string, purpose: string): KeyObject {
  return createSecretKey(Buffer.from(hkdfSync("sha256", secret, project, purpose, 32)));
}

export const fingerprintOf = (secret: string): string => deriveKey(secret, "", "fingerprint").export().toString("hex");

export async function storedFingerprint(engine: Engine): Promise<string | undefined> {
  const sql = "SELECT fingerprint FROM secret_checks ORDER BY created_at, fingerprint LIMIT 1";
  return (await select<{ fingerprint: string }>(engine, sql))[0]?.fingerprint;
}

/** Under another secret no redelivery would be recognised, so a store keeps to the first that it is opened with. */
export async function checkSecret(engine: Engine, secret: string): Promise<void> {
  const fingerprint = fingerprintOf(secret);
  if ((await storedFingerprint(engine)) === undefined)
    await engine.insert("secret_checks", jsonRows([{ fingerprint }]));
  if ((await storedFingerprint(engine)) === fingerprint) return;
  throw new InputError(
    "This store was made with another secret. Set HEADWATER_SECRET to that one: " +
      "unless it was given so, it is in the file `secret` in the data directory of the first server.",
  );
}
