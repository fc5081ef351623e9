import { readFileSync } from "node:fs";
import { decodeText } from "@headwater/collector";
import { InputError } from "@headwater/model";

/** In whichever Unicode encoding it was saved. */
export const readText = (file: string): string => reading(file, () => decodeText(readFileSync(file)).text);

export const readBytes = (file: string): Buffer => reading(file, () => readFileSync(file));

function reading<Content>(file: string, read: () => Content): Content {
  try {
    return read();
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
