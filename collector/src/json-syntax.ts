import { InputError, type Json, parseJson } from "@headwater/model";

export class JsonSyntaxError extends InputError {
  constructor(
    message: string,
    /** Nothing is wrong with the text except that it stops early. */
    readonly endsEarly: boolean,
  ) {
    super(message);
  }
}

/** `parseJson`, which also takes Python's bare NaN and Infinity, and whose error names the line and column. */
export function readJson(text: string, firstLine = 1): Json {
  try {
    return parseJson(text);
  } catch (error) {
    const quoted = quoteNonFinite(text);
    if (quoted !== text) return readJson(quoted, firstLine);
    const { message } = error as SyntaxError;
    const end = text.trimEnd().length;
    const offset = Math.min(offsetOf(message, text), end);
    const problem = offset === end ? "it ends too early" : describe(message, text, offset);
    throw new JsonSyntaxError(`${placeOf(text, offset, firstLine)}: not valid JSON: ${problem}`, offset === end);
  }
}

function quoteNonFinite(text: string): string {
  if (!/NaN|Infinity/.test(text)) return text;
  let inString = false;
  return text.replace(/\\.|"|(NaN|-?Infinity)/g, (token, bare) => {
    if (token === '"') inString = !inString;
    return bare && !inString ? `"${bare}"` : token;
  });
}

const STRAY_TOKEN = /is not valid JSON$/;
const SURROUNDINGS = /^Unexpected token '.+?', (\.{3})?"(.*)"(?:\.{3})? is not valid JSON$/s;
const QUOTED_BEFORE_TOKEN = 10;
const LONG_TEXT = 2 ** 20;
const POSITION = /(?: in JSON)? at position (\d+)(?: \(line.*)?$/;

function offsetOf(message: string, text: string): number {
  if (!STRAY_TOKEN.test(message)) return Number(POSITION.exec(message)?.[1] ?? text.length);
  // V8 gives no position for a stray token, only the text round it. Each try below parses the text again, so in a
  // long one the first place with such surroundings has to do.
  if (text.length > LONG_TEXT) {
    const [, before, surroundings = ""] = SURROUNDINGS.exec(message) ?? [];
    if (before) return text.indexOf(surroundings) + QUOTED_BEFORE_TOKEN;
  }
  // Find the shortest prefix that holds one.
  let [clean, faulty] = [0, text.length];
  while (faulty - clean > 1) {
    const middle = (clean + faulty) >>> 1;
    if (hasStrayToken(text.slice(0, middle))) faulty = middle;
    else clean = middle;
  }
  return clean;
}

function hasStrayToken(text: string): boolean {
  try {
    JSON.parse(text);
    return false;
  } catch (error) {
    return STRAY_TOKEN.test((error as SyntaxError).message);
  }
}

function describe(message: string, text: string, offset: number): string {
  if (STRAY_TOKEN.test(message)) return `unexpected ${JSON.stringify(text[offset])}`;
  return message[0].toLowerCase() + message.slice(1).replace(POSITION, "");
}

function placeOf(text: string, offset: number, firstLine: number): string {
  let line = firstLine;
  let lineStart = 0;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) {
    line++;
    lineStart = at + 1;
  }
  return `line ${line}, column ${offset - lineStart + 1}`;
}
