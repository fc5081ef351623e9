import { type Json, unwrapJson } from "@headwater/model";

const MAX_LENGTH = 4000;
const TOKEN = /'((?:[^'\\]|\\.)*)'|"(?:[^"\\]|\\.)*"|\b(?:True|False|None)\b/g;
const CONSTANTS: Record<string, string> = { True: "true", False: "false", None: "null" };

/** A dictionary as Python prints it, which is what a model is sent for `str(result)`. Other text stays as it is. */
export function openPrinted(text: string): Json {
  if (text.length > MAX_LENGTH || !text.startsWith("{'")) return text;
  const json = text.replace(TOKEN, (token, quoted?: string) =>
    quoted === undefined ? (CONSTANTS[token] ?? token) : JSON.stringify(quoted.replaceAll("\\'", "'")),
  );
  const opened = unwrapJson(json);
  return typeof opened === "string" ? text : opened;
}
