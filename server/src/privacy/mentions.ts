// Finding a value in texts, which are often JSON inside JSON.
import { TOKEN_DIGITS, TOKEN_PREFIX } from "@headwater/model";

/** Each level of nesting doubles an escape's backslashes, or escapes its percent sign. */
const BACKSLASHES = "\\\\{1,64}";
const PERCENT = "%(?:25){0,2}";
const SPACE = `(?:\\s|\\+|${PERCENT}20|${BACKSLASHES}(?:[nrt]|u00(?:20|a0|09|0a|0d))){1,64}`;
const SHORT_ESCAPES: Record<string, string> = { '"': '"', "'": "'", "/": "/", "\\": "", "\b": "b", "\f": "f" };
/** How much on each side of a mention is read, to tell whether the value goes on. */
const SIDE = 120;

/** A letter or digit that runs on into the next. In these scripts, no space need end a word. */
const WORD =
  "(?:(?![\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Hang}\\p{sc=Thai}\\p{sc=Laoo}\\p{sc=Khmr}\\p{sc=Mymr}\\p{sc=Tibt}])" +
  "[\\p{L}\\p{N}]|[\\u0300-\\u036f]|(?![\\p{sc=Zinh}\\p{sc=Thai}\\p{sc=Laoo}\\p{sc=Khmr}\\p{sc=Mymr}\\p{sc=Tibt}])\\p{M})";
const TOKEN = new RegExp(`^(?:${Object.values(TOKEN_PREFIX).join("|")})\\w{${TOKEN_DIGITS}}$`, "i");

export interface Mention {
  /** The text that it stands in. */
  text: string;
  from: number;
  to: number;
  /** The longer value that it is only a part of, if any. */
  partOf?: string;
}

export interface Finder {
  /** Quick, and true of any text that has a mention. */
  suspects(text: string): boolean;
  mentions(text: string): Generator<Mention>;
}

/** Finds a value, or a text that stands for it, in any case and normal form, and escaped as in JSON or in a URL. */
export function finderOf(value: string, standIns: string[] = []): Finder {
  const spellings = [value, ...standIns]
    .flatMap((text) => [text, text.toUpperCase(), text.toLowerCase()])
    .flatMap((text) => [text, ...["NFC", "NFD", "NFKC"].map((form) => text.normalize(form))]);
  const patterns = [...new Set(spellings)].map((text) =>
    text
      .split(/\s+/)
      .map((word) => [...word].map(anyWriting).join(""))
      .join(SPACE),
  );
  const pattern = new RegExp([...new Set(patterns)].join("|"), "giu");
  const longerValue = longerValues(value);
  const formsOf = (text: string): string[] => [...new Set([text, text.normalize("NFKC")])];
  return {
    suspects: (text) => formsOf(text).some((form) => form.search(pattern) >= 0),
    *mentions(given) {
      for (const text of formsOf(given)) {
        for (const { 0: written, index: from } of text.matchAll(pattern)) {
          const to = from + written.length;
          const isInUrl = written.includes("%") || written.includes("+");
          const [before, after] = [text.slice(Math.max(0, from - SIDE), from), text.slice(to, to + SIDE)].map((side) =>
            unescaped(isInUrl && !written.includes("@") ? side.replaceAll("+", " ") : side),
          );
          yield { text, from, to, partOf: TOKEN.test(written) ? undefined : longerValue(before, after) };
        }
      }
    },
  };
}

export function wholeMention(finder: Finder, text: string): Mention | undefined {
  for (const mention of finder.mentions(text)) if (!mention.partOf) return mention;
  return undefined;
}

/** A value goes on through letters and digits, and through a mark that joins the parts of such values. */
function longerValues(value: string): (before: string, after: string) => string | undefined {
  const ownMarks = `[${[..."._-"].filter((mark) => value.slice(1, -1).includes(mark)).join("")}]`;
  const isAddress = /^[^\s@]+@\S+$/.test(value);
  const [left, right] = isAddress ? ["[._+\\-]{1,2}|(?<=\\b[od])'", "[.\\-]"] : [ownMarks, ownMarks];
  const head = new RegExp(`^${WORD}`, "u").test(value)
    ? new RegExp(`(?:${WORD}(?:${left}${/^\d/.test(value) ? "|(?<=\\d)\\." : ""})?){1,${SIDE}}$`, "iu")
    : undefined;
  const tail = new RegExp(`${WORD}$`, "u").test(value)
    ? new RegExp(`^(?:(?:${right}${/\d$/.test(value) ? "|\\.(?=\\d)" : ""})?${WORD}){1,${SIDE}}`, "iu")
    : undefined;
  return (before, after) => {
    const [start = "", end = ""] = [head?.exec(before)?.[0], tail?.exec(after)?.[0]];
    return start || end ? start + value + end : undefined;
  };
}

function anyWriting(character: string): string {
  const hex = (code: number, digits: number): string => code.toString(16).padStart(digits, "0");
  const cases = [character.toLowerCase(), character.toUpperCase(), character].filter((one) => [...one].length === 1);
  const writings = cases.flatMap((one) => [
    Array.from({ length: one.length }, (_, at) => `${BACKSLASHES}u${hex(one.charCodeAt(at), 4)}`).join(""),
    [...Buffer.from(one)].map((byte) => PERCENT + hex(byte, 2)).join(""),
  ]);
  if (character in SHORT_ESCAPES) writings.push(BACKSLASHES + SHORT_ESCAPES[character]);
  // Cases that the pattern's flag takes as one are listed once, or a near miss would be tried in every mixture of them.
  const plain = `[${cases.map((one) => `\\u{${hex(one.codePointAt(0) as number, 1)}}`).join("")}]`;
  return `(?:${[plain, ...new Set(writings)].join("|")})`;
}

const ESCAPE = new RegExp(
  `${BACKSLASHES}(?:u([0-9a-f]{4})|x([0-9a-f]{2})|([nrtbf])|(["'/]))|(?:${PERCENT}[0-9a-f]{2}){1,64}`,
  "gi",
);
// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour code starts with one.
const COLOUR = /\x1b\[[\d;]{0,20}[A-Za-z]/g;

/** As a person would read it. */
export function unescaped(text: string): string {
  const read = (written: string, unit?: string, byte?: string, control?: string, quoted?: string): string => {
    if (unit ?? byte) return String.fromCharCode(Number.parseInt(`${unit ?? byte}`, 16));
    if (control) return control === control.toLowerCase() ? "\n" : written;
    return quoted ?? Buffer.from(written.replace(/%(?:25(?=[0-9a-f]{2}))*/gi, ""), "hex").toString();
  };
  return text.replace(ESCAPE, read).replace(COLOUR, " ");
}
