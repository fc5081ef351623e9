import { readFile } from "node:fs/promises";
import { Checkpoint, openSigned, readStatement } from "@headwater/audit";
import { decodeText } from "@headwater/collector";
import { InputError, Signed } from "@headwater/model";

export function readCheckpoint(text: string, what: string): Checkpoint {
  const signed = readStatement(Signed, text);
  if (!signed || !readStatement(Checkpoint, signed.statement))
    throw new InputError(`${what} is not what \`headwater audit checkpoint\` writes.`);
  const checkpoint = openSigned(Checkpoint, signed);
  if (!checkpoint) throw new InputError(`${what} has been changed: its signature does not fit.`);
  return checkpoint;
}

export async function readCheckpointFile(file: string): Promise<Checkpoint> {
  const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(`${file} cannot be read (${error.code}).`);
  });
  return readCheckpoint(decodeText(bytes).text, file);
}
