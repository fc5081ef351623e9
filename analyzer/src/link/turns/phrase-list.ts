import { searchForm } from "@headwater/model";

/** Scripts in which a word may touch the next. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/u;
/** V8 takes long to build a class of all three. */
const LETTER = String.raw`(?:\p{L}|\p{M}|\p{N})`;
const ENDING = String.raw`[\p{L}\p{M}\p{N}]*`;
const STEM = /^[\p{L}\p{M}\p{N}]+\*$/u;

/** Text as phrases are sought in it: without case, accents or apostrophes. "L'annuler" is two words, and "don't" one. */
export function plainWords(text: string): string {
  return searchForm(text)
    .replace(/\b([cdjlmnst])['’]/g, "$1 ")
    .replace(/['’`*]/g, "");
}

const literal = (phrase: string): string => plainWords(phrase).replace(/[\\^$.+?()[\]{}|/]/g, "\\$&");

/**
 * A pattern for any of a list of phrases, parted by commas or lines. A closing `*` stands for any ending. Each phrase
 * starts where a word does, so a search takes linear time.
 */
export function anyOf(list: string): string {
  const phrases = list
    .split(/[,\n]/)
    .map((phrase) => phrase.trim())
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  const whole = phrases.filter((phrase) => !UNSPACED.test(phrase));
  const spaced = whole
    .filter((phrase) => !STEM.test(phrase))
    .map((phrase) => literal(phrase) + (phrase.endsWith("*") ? ENDING : ""));
  // A stem matches one word, and no other phrase less. So the stems can come last, and share their ending.
  const stems = whole.filter((phrase) => STEM.test(phrase)).map(literal);
  if (stems.length > 0) spaced.push(`(?:${stems.join("|")})${ENDING}`);
  const unspaced = phrases.filter((phrase) => UNSPACED.test(phrase)).map(literal);
  return `(?:${[`(?<!${LETTER})(?:${spaced.join("|")})(?!${LETTER})`, ...unspaced].join("|")})`;
}

/** It is built when it is first used. All of them together would take a sixth of every process's start. */
export function pattern(source: string, flags = ""): RegExp {
  let regex: RegExp | undefined;
  const built = (): RegExp => (regex ??= new RegExp(source, `u${flags}`));
  return new Proxy(RegExp.prototype, {
    get(_, name) {
      const member = Reflect.get(built(), name);
      return typeof member === "function" ? member.bind(regex) : member;
    },
    set: (_, name, value) => Reflect.set(built(), name, value),
  });
}

export interface Sentence {
  text: string;
  written: string;
  isQuestion: boolean;
}

const SENTENCE_END = /([!?;\n。؟।]|\.(?![\p{L}\d]))/u;

/** In plain words. */
export function sentencesOf(text: string): Sentence[] {
  const pieces = text.normalize("NFKC").split(SENTENCE_END);
  return pieces.flatMap((piece, at) => {
    const text = at % 2 === 0 ? plainWords(piece).trim() : "";
    return text === ""
      ? []
      : { text, written: piece.trim(), isQuestion: /[?؟]/.test(pieces[at + 1] ?? "") || /[吗嗎か까]$/.test(text) };
  });
}
