import { readFileSync } from "node:fs";
import { decodeText } from "@headwater/collector";
import { InputError } from "@headwater/model";

/** In whichever Unicode encoding it was saved. */
export function readText(file: string): string {
  try {
    return decodeText(readFileSync(file)).text;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new InputError(`${file} cannot be read: ${code === "ENOENT" ? "there is no such file" : (code ?? message)}.`);
  }
}

export function readPem(file: string | undefined): string | undefined {
  if (file === undefined) return undefined;
  const text = readText(file);
  if (!text.includes("-----BEGIN ")) throw new InputError(`${file} is not in PEM: it has no "-----BEGIN" line.`);
  return text;
}
