import { existsSync } from "node:fs";
import { Checkpoint, openSigned, readStatement } from "@headwater/audit";
import { InputError, Signed } from "@headwater/model";
import { readText } from "../files/text-file.ts";

/** It cannot be judged, which is no sign of tampering. */
export class NewerCheckpointError extends InputError {}

export function readCheckpoint(text: string, what: string): Checkpoint {
  const signed = readStatement(Signed, text);
  if (!signed || !readStatement(Checkpoint, signed.statement)) {
    const version = /"type":"headwater\.checkpoint\/(\d{1,4})"/.exec(signed?.statement ?? "")?.[1];
    if (Number(version) > 1)
      throw new NewerCheckpointError(`${what} was made by a newer Headwater (format ${version}). Upgrade.`);
    throw new InputError(`${what} is not what \`headwater audit checkpoint\` writes.`);
  }
  const checkpoint = openSigned(Checkpoint, signed);
  if (!checkpoint) throw new InputError(`${what} has been changed: its signature does not fit.`);
  return checkpoint;
}

const KEY = /^[0-9a-f]{64}$/i;

/** A public key in hex, or the name of a file that holds one or is a checkpoint. */
export function readPinnedKey(given: string): string {
  if (KEY.test(given)) return given.toLowerCase();
  if (!existsSync(given)) throw new InputError(`--key takes 64 hex digits or a file, and "${given}" is neither.`);
  const text = readText(given).trim();
  if (KEY.test(text)) return text.toLowerCase();
  if (text.startsWith("{")) return readCheckpoint(text, given).key;
  throw new InputError(`${given} holds neither a key of 64 hex digits nor a checkpoint.`);
}
