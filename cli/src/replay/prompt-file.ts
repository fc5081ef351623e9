import { InputError } from "@headwater/model";
import { readText } from "../files/text-file.ts";

/** A system prompt or a tool's result. How an editor ends lines and files must not change what the model is sent. */
export function readPromptFile(file: string): string {
  const text = readText(file).replace(/\r\n?/g, "\n").trim();
  if (text === "") throw new InputError(`${file} is empty.`);
  if (text.includes("\0")) throw new InputError(`${file} is not a text file.`);
  return text;
}
