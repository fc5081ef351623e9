import { readFileSync } from "node:fs";
import { InputError } from "@headwater/model";

export function readPem(file: string | undefined): string | undefined {
  if (file === undefined) return undefined;
  let text: string;
  try {
    text = readFileSync(file, "utf8");
  } catch (error) {
    throw new InputError(`${file} cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
  if (!text.includes("-----BEGIN ")) throw new InputError(`${file} is not in PEM: it has no "-----BEGIN" line.`);
  return text;
}
