export interface Find {
  start: number;
  end: number;
  /** What its token is made of: the same, however the text spelled or escaped it. */
  value: string;
}

/**
 * One kind of thing to redact in plain text. Patterns give a counted repeat an upper bound, because `{20,}` overflows
 * the stack on some megabytes of base64.
 */
export interface Rule {
  knownBy: "form" | "place";
  /**
   * A pattern, read without regard to case, that every text with a find matches, even while it is escaped as JSON.
   * Most hints start at a rare character and look back, which is several times faster. With none, all text is searched.
   */
  hint?: string;
  /** In order, and not overlapping. */
  find(text: string): Iterable<Find>;
}

/** JSON may escape any character. Where it has escaped a plain one, no hint can be trusted. */
export const ODD_ESCAPE = String.raw`\\(?:/|u00[2-7])`;
/** Rules that share a hint cost one search between them. */
export const PASSWORD_HINT = "pass(?:word|wd|code|phrase)|pwd";

/** No letter or digit comes before, unless it ends an escape: `\n`, `\u003d`, `%3D` or a terminal's colour. */
export const WORD_START = String.raw`(?<![A-Za-z\d](?<!\\[nrt]|\\u[\da-fA-F]{4}|%[\dA-F]{2}|\[[\d;]{1,8}m))`;

/** Finds each match, or its group `found`, which must end the match. `read` gives its value, or undefined to leave it. */
export function matchesOf(
  pattern: RegExp,
  read: (found: string, before: () => string) => string | undefined,
): Rule["find"] {
  return function* (text) {
    for (const match of text.matchAll(pattern)) {
      const found = match.groups?.found ?? match[0];
      const end = match.index + match[0].length;
      const start = end - found.length;
      const value = read(found, () => text.slice(Math.max(0, start - 60), start));
      if (value) yield { start, end, value };
    }
  };
}

/** The match of a sticky pattern at one place. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };

/** Undoes one level of JSON's or Python's escapes. */
export function unescaped(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|(["'\\/nrtbf]))/g, (_, code, character) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPED[character] ?? character),
  );
}

export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
