// Models copy words well and punctuation badly, so a quote is matched by its words, and is then taken from the trace.
import { TOKEN_PREFIX } from "@headwater/model";

/** A number keeps its sign and separators, so 48.65 is not 4865. Scripts with no spaces go by the character. */
const WORD =
  /(?:(?<![\p{L}\p{N}])-)?\p{N}+(?:[.,]\p{N}+)*|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\\[nrt]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}])+/gu;
/** Where the model left words out, or redaction did. */
const GAP = new RegExp(`\\.{3}|…|(?:${Object.values(TOKEN_PREFIX).join("|")})\\w+`);
/** What a gap hides is shown too, since it may be a "not". */
const LONGEST_QUOTE = 1200;

/** Each word, with a space on either side, and where the words lie in the text. */
function wordsOf(text: string): { line: string; found: RegExpExecArray[] } {
  const found = Array.from(text.matchAll(WORD)).filter(([word]) => word[0] !== "\\");
  return { line: ` ${found.map(([word]) => `${word.toLowerCase()} `).join("")}`, found };
}

const countOf = (line: string): number => line.split(" ").length - 2;

/** The words of the text that the quote stands for, if it has them all, in order. One word alone proves nothing. */
export function findQuote(text: string, quote: string): string | undefined {
  const { line, found } = wordsOf(text);
  const parts = quote
    .split(GAP)
    .map((part) => wordsOf(part).line)
    .filter((part) => part !== " ");
  if (parts.length === 0 || countOf(parts.join("").replaceAll("  ", " ")) < Math.min(2, found.length)) return undefined;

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
