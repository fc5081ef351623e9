/** What a terminal would obey and not show: control codes, and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
const LINE_BREAKS = /[\t\n\r\u2028\u2029]+/g;

/** Text as one line that a terminal can only show. */
export function clean(text: string): string {
  return text.replace(LINE_BREAKS, " ").replace(UNSAFE, "");
}

export function cleanLines(text: string): string {
  return text.split("\n").map(clean).join("\n");
}

/** JSON that loses nothing and is still safe to show. `JSON.stringify` alone escapes only the first 32 codes. */
export function safeJson(value: unknown): string {
  return JSON.stringify(value).replace(UNSAFE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
