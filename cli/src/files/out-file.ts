import { writeFile } from "node:fs/promises";
import { InputError } from "@headwater/model";
import { printText } from "../terminal/output.ts";

/** To the file that `--out` names, or else to standard output. */
export async function writeOut(file: string | undefined, text: string): Promise<void> {
  if (file === undefined) return printText(text);
  await writeTo(file, text);
}

export async function writeTo(file: string, content: string | Buffer): Promise<void> {
  await writeFile(file, content).catch((error: NodeJS.ErrnoException) => {
    throw new InputError(`${file} cannot be written (${error.code}).`);
  });
}
