/** The first `length` UTF-16 units, or one fewer where that would split a character. */
export function cutText(text: string, length: number): string {
  if (text.length <= length) return text;
  const last = text.charCodeAt(length - 1);
  return text.slice(0, last >= 0xd800 && last <= 0xdbff ? length - 1 : length);
}

/** All white space but a lone space, which would be replaced by itself. */
const UNEVEN_SPACE = /\s{2,}|[^\S ]/g;
const IRREGULAR = /^ | {2}|[^\S ]/;

/** One line of at most `length` units, with an ellipsis where something was left out. */
export function oneLine(text: string, length: number): string {
  // Most texts need nothing replaced, so their start is enough to show that they are too long.
  const start = text.slice(0, length + 2);
  if (start.length === length + 2 && !IRREGULAR.test(start)) return `${cutText(start, length - 1).trimEnd()}…`;
  const head = cutText(text, length * 4);
  const line = head.replace(UNEVEN_SPACE, " ").trim();
  return line.length > length || head.length < text.length ? `${cutText(line, length - 1).trimEnd()}…` : line;
}

/** Colours and cursor movements. A preview may be cut in the middle of one. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: each begins with the escape character
const TERMINAL_CODE = /\x1b(?:\[[0-?]{0,40}(?:[@-~]|(?=…))|\(B|[78])/g;

export const withoutTerminalCodes = (text: string): string => text.replace(TERMINAL_CODE, "");

export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : many}`;
}

/** "50 runs", or "at least 50 runs". */
export function totalWords(page: { total: number; totalIsLowerBound?: boolean }, noun: string): string {
  return `${page.totalIsLowerBound ? "at least " : ""}${plural(page.total, noun)}`;
}

/** Accents, the optional vowel marks of Arabic and Hebrew, and the stroke that stretches an Arabic word. */
const IGNORED_IN_SEARCH = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|\u0670|\u0640/g;
const PLAIN_ASCII = /^[\t-~]*$/;

/** Text as a search compares it: without case, accents, width or the kind of space. */
export function searchForm(text: string): string {
  if (PLAIN_ASCII.test(text)) return text.toLowerCase().replace(UNEVEN_SPACE, " ");
  const bare = text.toWellFormed().normalize("NFKD").replace(IGNORED_IN_SEARCH, "").normalize("NFC");
  return bare.toLowerCase().toUpperCase().toLowerCase().replaceAll("ς", "σ").replace(UNEVEN_SPACE, " ");
}
