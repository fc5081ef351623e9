import { createHmac, randomUUID } from "node:crypto";
import { warnOnce } from "../guard.ts";

const NUMBER = [
  /\d{1,3}(?:\.\d{3}){1,6},\d\d?/, // 1.200,50
  /\d{1,3}(?:'\d{3}){1,6}(?:\.\d+)?/, // 1'200.50
  /\d{1,3}(?:,\d{2,3}){0,6},\d{3}(?:\.\d+)?/, // 1,200.50 and 1,20,000
  /\d{1,18},\d\d(?![,.]\d)/, // 1200,50
  /\d+(?:\.\d+){0,8}/,
]
  .map((pattern) => pattern.source)
  .join("|");
/** Thai and Lao, Myanmar, Khmer, kana, Han and Hangul, where a word may touch an id with no space between. */
const UNSPACED = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af`;
/** The pieces of a text, in the order of `Piece`. What none of them matches is ASCII punctuation or space. */
const PIECE = new RegExp(
  [
    String.raw`(\\[nt]|(?<![^\n])(?:[Ss]ystem|[Uu]ser|Human|[Aa]ssistant|AI|[Tt]ool): )`,
    String.raw`(\d{4}-\d\d-\d\d)(?:T(\d[\d:.+\-]*\dZ?))?(?![A-Za-z\d])`,
    String.raw`(\d\d?:\d\d(?::\d\d)?(?![A-Za-z\d])|(?:${NUMBER})[A-Za-z]{1,2}(?![A-Za-z\d]))`,
    String.raw`(${NUMBER})(?![A-Za-z\d])`,
    `([${UNSPACED}]+)`,
    String.raw`((?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}]){1,1000})`,
    String.raw`[^\t\n\r -~]`,
  ].join("|"),
  "gu",
);
type Piece = [
  kept?: string,
  day?: string,
  time?: string,
  measure?: string,
  number?: string,
  unspaced?: string,
  word?: string,
];

/** These tell how a call ended, and nothing about whom. */
const KEPT_WORDS = new Set(["error", "failed", "true", "false", "null"]);
const SMALL_COUNT = /^(?:\d|10)$/;
const MAX_CACHED = 20_000;
const MAX_CACHED_LENGTH = 100;

/**
 * Replaces each word and number of a text by a keyed hash, so a value gives the same token wherever it stands.
 * A token has the shape of what it hides, as the analyzer weighs a word, a number and an id differently.
 */
export class Hasher {
  private key: string | undefined;
  private readonly tokens = new Map<string, string>();

  constructor(key: string | undefined) {
    this.key = key && `${key}`;
  }

  text(original: string): string {
    const text = original.toWellFormed().normalize("NFKC");
    let hashed = "";
    let copied = 0;
    for (const match of text.matchAll(PIECE)) {
      const end = match.index + match[0].length;
      const [before, after] = [text.slice(Math.max(0, match.index - 2), match.index), text.slice(end, end + 2)];
      hashed += text.slice(copied, match.index) + this.piece(match.slice(1) as Piece, before, after);
      copied = end;
    }
    return hashed + text.slice(copied);
  }

  /** One token for exactly this spelling. */
  id(text: string): string {
    return `id0${this.letters(`id:${text}`)}`;
  }

  private piece([kept, day, time, measure, number, unspaced, word]: Piece, before: string, after: string): string {
    if (kept) return kept;
    if (day) return `#0.4${this.digits(`day:${day}`)}${time ? `~${this.id(time)}` : ""}`;
    if (measure) return this.word(measure);
    if (number) return this.number(number, before, after);
    if (unspaced) return ` ${this.word(unspaced)} `;
    if (word) return /\d/.test(word) ? this.id(fold(word)) : this.word(word);
    return " ";
  }

  private word(word: string): string {
    const folded = fold(word);
    if (KEPT_WORDS.has(folded)) return word;
    const token = this.letters(`word:${folded}`);
    return /^\p{Lu}/u.test(word) ? token[0].toUpperCase() + token.slice(1) : token;
  }

  private number(spelling: string, before: string, after: string): string {
    const inCode = /^(?:[A-Za-z\d][-_]|\d\.)$/.test(before) || /^(?:_|-\d)/.test(after);
    const dotted = /^\d+(?:\.\d+){2,}$/.test(spelling);
    if (dotted || (inCode && spelling.length < 5)) return this.id(spelling);
    const number = canonical(spelling);
    // Digits in a row may spell a secret.
    if (SMALL_COUNT.test(number)) return /^\d/.test(before) || /^.\d/s.test(after) ? this.word(number) : number;
    const digits = this.digits(`number:${number}`);
    if (/^\d{7,}$/.test(number)) return `#9${digits}`;
    const significant = number
      .replace(".", "")
      .replace(/^0+/, "")
      .search(/(?<!0)0*$/);
    return `#0.${Math.min(significant, 5)}${digits}`;
  }

  private letters(message: string): string {
    return this.spell(message, "abcdefghijklmnopqrstuvwxyz", 8);
  }

  /** No zeros, which a reader of numbers would trim. */
  private digits(message: string): string {
    return this.spell(message, "123456789", 12);
  }

  private spell(message: string, alphabet: string, length: number): string {
    let token = this.tokens.get(message);
    if (token) return token;
    this.key ||= ownKey();
    const digest = createHmac("sha256", this.key).update(message).digest();
    token = "";
    for (let at = 0; at < length; at++) token += alphabet[digest[at] % alphabet.length];
    if (this.tokens.size >= MAX_CACHED) this.tokens.clear();
    if (message.length <= MAX_CACHED_LENGTH) this.tokens.set(message, token);
    return token;
  }
}

function ownKey(): string {
  warnOnce("hash key", "there is no hashKey or HEADWATER_HASH_KEY, so hashes match only in this process");
  return randomUUID();
}

function fold(word: string): string {
  if (/^\w+$/.test(word)) return word.toLowerCase();
  return word
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

function canonical(spelling: string): string {
  const plain = /,\d\d?$/.test(spelling)
    ? spelling.replaceAll(".", "").replace(",", ".")
    : spelling.replace(/[,']/g, "");
  const trimmed = plain.replace(/^0+(?=\d)/, "");
  return trimmed.includes(".") ? trimmed.replace(/(?<!0)0+$/, "").replace(/\.$/, "") : trimmed;
}
