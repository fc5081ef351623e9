import { existsSync } from "node:fs";
import { InputError } from "@headwater/model";
import { readAuditFile } from "./audit-file.ts";
import { readCheckpoint } from "./checkpoint-file.ts";

const KEY = /^[0-9a-f]{64}$/i;

/** A public key in hex, or the name of a file that holds one or is a checkpoint. */
export async function readPinnedKey(given: string): Promise<string> {
  if (KEY.test(given)) return given.toLowerCase();
  if (!existsSync(given)) throw new InputError(`--key takes 64 hex digits or a file, and "${given}" is neither.`);
  const text = (await readAuditFile(given)).trim();
  if (KEY.test(text)) return text.toLowerCase();
  if (text.startsWith("{")) return readCheckpoint(text, given).key;
  throw new InputError(`${given} holds neither a key of 64 hex digits nor a checkpoint.`);
}
