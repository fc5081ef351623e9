// Models copy words well and punctuation badly, so a quote is matched by its words, and is then taken from the trace.
import { TOKEN_PREFIX } from "@headwater/model";

const UNSPACED = "[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}]";
const LETTERS = `(?:(?!${UNSPACED})[\\p{L}\\p{M}])+`;
const WORD = new RegExp(
  [
    // So 48.65 is not 4865, and -$20 is not $20.
    "(?:(?<![\\p{L}\\p{N}])[-−]\\p{Sc}?)?\\p{N}+(?:[.,]\\p{N}+)*",
    "[<>≤≥≠]|!=",
    // An escape in JSON, which is passed over.
    "\\\\[nrt]",
    UNSPACED,
    // So "can" is not the start of "can't", and a tool's name is one word.
    `${LETTERS}(?:['’_]${LETTERS})*`,
  ].join("|"),
  "gu",
);
/** Where the model left words out, or redaction did. */
const GAP = new RegExp(`\\.{3}|…|(?:${Object.values(TOKEN_PREFIX).join("|")})\\w+`);
/** What a gap hides is shown too, since it may be a "not". */
const LONGEST_QUOTE = 1200;

/** Each word, with a space on either side, and where the words lie in the text. */
function wordsOf(text: string): { line: string; found: RegExpExecArray[] } {
  const found = Array.from(text.matchAll(WORD)).filter(([word]) => word[0] !== "\\");
  return { line: ` ${found.map(([word]) => `${plain(word)} `).join("")}`, found };
}

const plain = (word: string): string =>
  word
    .toLowerCase()
    .replace("’", "'")
    .replace(/^[-−]\p{Sc}?/u, "-");

const countOf = (line: string): number => line.split(" ").length - 2;

/** The words of the text that the quote stands for, if it has them all, in order. Lone words prove nothing. */
export function findQuote(text: string, quote: string): string | undefined {
  const { line, found } = wordsOf(text);
  const parts = quote
    .split(GAP)
    .map((part) => wordsOf(part).line)
    .filter((part) => part !== " ");
  if (!parts.some((part) => countOf(part) >= Math.min(2, found.length))) return undefined;

  let end = 0;
  for (const part of parts) {
    const at = line.indexOf(part, end);
    if (at < 0) return undefined;
    end = at + part.length - 1;
  }
  // Backwards from there, for the shortest stretch that holds them.
  const start = parts.reduceRight((before, part) => line.lastIndexOf(part, before - part.length + 1), end);
  const [first, last] = [found[countOf(line.slice(0, start + 1))], found[countOf(line.slice(0, end + 1)) - 1]];
  const words = text.slice(first.index, last.index + last[0].length);
  return words.length <= LONGEST_QUOTE ? words : undefined;
}
