import { type Json, unwrapJson } from "@headwater/model";

/** A string whose closing quote is missing runs to the end, so that no text is searched twice. */
const TOKEN = /'([^'\\]*(?:\\.[^'\\]*)*)'?|"([^"\\]*(?:\\.[^"\\]*)*)"?|\b(?:True|False|None)\b|[()]/gs;
const WORDS: Record<string, string> = { True: "true", False: "false", None: "null", "(": "[", ")": "]" };
const ESCAPE = /\\(?:x([0-9a-f]{2})|u([0-9a-f]{4})|U(000[0-9a-f]{5}|0010[0-9a-f]{4})|(.))/gs;
const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** A list or a dict as Python's `str` prints it. Gives nothing for other text. */
export function printed(value: Json | undefined): Json | undefined {
  if (typeof value !== "string") return value;
  if (!/^[[{]/.test(value)) return undefined;
  const json = value.replace(TOKEN, (token, single, double) =>
    (single ?? double) === undefined ? WORDS[token] : JSON.stringify(unescaped(single ?? double)),
  );
  const opened = unwrapJson(json);
  return typeof opened === "string" ? undefined : opened;
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, x, u, long, letter) =>
    letter ? (CONTROLS[letter] ?? letter) : String.fromCodePoint(Number.parseInt(x ?? u ?? long, 16)),
  );
}
