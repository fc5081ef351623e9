const SEPARATOR = 1;
const IGNORED = 2;
/** Added to the code of a character that is a word by itself. */
const ALONE = 0x10000;

/** Scripts that put no spaces between words, or join particles to them. */
export const UNSPACED =
  "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
export const UNSPACED_LETTER = new RegExp(`[${UNSPACED}]`, "u");

/** For each UTF-16 unit, filled in when it is first met: what it folds to. */
const FOLDED = new Int32Array(0x10000);

const NO_CELLS = new Int32Array(0);

function learn(unit: number): number {
  FOLDED[unit] = fold(unit);
  return FOLDED[unit];
}

function fold(code: number): number {
  const character = String.fromCharCode(code);
  if (UNSPACED_LETTER.test(character)) return ALONE + character.normalize("NFKC").charCodeAt(0);
  if (/\p{M}/u.test(character))
    return code <= 0x36f || /\p{scx=Arabic}|\p{scx=Hebrew}/u.test(character) ? IGNORED : code;
  if (/\p{Nd}/u.test(character)) return 0x30 + digitValue(code);
  if (!/[\p{L}\p{N}]/u.test(character)) return SEPARATOR;
  return character.normalize("NFKD").toUpperCase().toLowerCase().charCodeAt(0);
}

/** Unicode lays every script's digits out in a row from zero. */
export function digitValue(code: number): number {
  let zero = code;
  while (/\p{Nd}/u.test(String.fromCharCode(zero - 1))) zero--;
  return (code - zero) % 10;
}

/**
 * A text as a row of words, each known by a 64-bit hash that ignores case, accents and width. Every byte of a run
 * passes through here, so it makes no strings, and one instance is reused for text after text.
 */
export class Words {
  count = 0;
  /** Four numbers a word: the two halves of its hash, its start and its end. */
  private cells = NO_CELLS;

  read(text: string): this {
    const folded = FOLDED;
    const { length } = text;
    this.count = 0;
    for (let at = 0; at < length; ) {
      const start = at;
      let low = 0x811c9dc5 | 0;
      let high = 0x1b873593;
      let unit = text.charCodeAt(at++);
      let code = folded[unit] || learn(unit);
      if (code === SEPARATOR || code === IGNORED) continue;
      if (code >= ALONE) {
        this.push(code, Math.imul(code, 0x9e3779b1), start, at);
        continue;
      }
      // An escaped line break, as in a printed string, is not the first letter of the next word.
      if ((unit === 0x6e || unit === 0x74) && start > 0 && text.charCodeAt(start - 1) === 0x5c) continue;
      for (; ; at++) {
        if (code !== IGNORED) {
          low = Math.imul(low ^ code, 0x01000193);
          high = Math.imul((high << 13) | (high >>> 19), 0x85ebca6b) ^ code;
        }
        if (at === length) break;
        unit = text.charCodeAt(at);
        if (unit === 0x20) break;
        code = folded[unit] || learn(unit);
        if (code === SEPARATOR || code >= ALONE) break;
      }
      this.push(low, high, start, at);
      if (unit === 0x20) at++;
    }
    return this;
  }

  low(word: number): number {
    return this.cells[word * 4];
  }

  high(word: number): number {
    return this.cells[word * 4 + 1];
  }

  start(word: number): number {
    return this.cells[word * 4 + 2];
  }

  end(word: number): number {
    return this.cells[word * 4 + 3];
  }

  private push(low: number, high: number, start: number, end: number): void {
    const at = this.count++ * 4;
    const cells = at < this.cells.length ? this.cells : this.grow();
    cells[at] = low;
    cells[at + 1] = high;
    cells[at + 2] = start;
    cells[at + 3] = end;
  }

  private grow(): Int32Array {
    const old = this.cells;
    this.cells = new Int32Array(Math.max(1024, old.length * 4));
    this.cells.set(old);
    return this.cells;
  }
}
