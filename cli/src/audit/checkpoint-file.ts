import { Checkpoint, openSigned, readStatement } from "@headwater/audit";
import { InputError, Signed } from "@headwater/model";
import { readAuditFile } from "./audit-file.ts";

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

export async function readCheckpointFile(file: string): Promise<Checkpoint> {
  return readCheckpoint(await readAuditFile(file), file);
}
