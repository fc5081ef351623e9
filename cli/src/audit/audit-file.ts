import { readFile } from "node:fs/promises";
import { decodeText } from "@headwater/collector";
import { InputError } from "@headwater/model";

/** As text, in whichever Unicode encoding it was saved. */
export async function readAuditFile(file: string): Promise<string> {
  try {
    return decodeText(await readFile(file)).text;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new InputError(`${file} cannot be read (${code ?? message}).`);
  }
}
