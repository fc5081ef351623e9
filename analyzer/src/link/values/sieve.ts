import { Words } from "./words.ts";

/** Items are grouped until they have this many words. */
const BLOCK_WORDS = 4096;
const BITS_A_WORD = 32;
/** Words, pairs of them and triples are noted, so that a phrase of common words is still rare. */
const LONGEST_GRAM = 3;
/** With more, nearly every block seems to hold one. */
const MOST_PHRASES = 3000;

/** The hashes that a phrase is sought by. */
export type Grams = number[];

export function gramsOf(words: Words, from = 0, to = words.count, grams: Grams = []): Grams {
  for (let first = from; first < to; first++) {
    let hash = 0;
    for (let word = first; word < Math.min(to, first + LONGEST_GRAM); word++) {
      hash = Math.imul(hash ^ words.low(word), 0x9e3779b1) ^ words.high(word);
      grams.push(hash);
    }
  }
  return grams;
}

/**
 * Finds the items that may hold a phrase, without reading them all again: a Bloom filter for each block of them.
 * Nothing is read until the first search, so a run that is analysed once pays nothing.
 */
export class Sieve<Item> {
  readonly items: Item[] = [];
  private readonly blocks: { end: number; bits: Int32Array }[] = [];
  private readonly words = new Words();
  /** Of the items since the last block, up to `read`. */
  private grams: Grams = [];
  private read = 0;

  constructor(private readonly textsOf: (item: Item, found: (text: string) => void) => void) {}

  /** In order. Items that it has seen in a search must stay. */
  mayHold(phrases: Grams[]): Item[] {
    if (phrases.length === 0) return [];
    if (phrases.length > MOST_PHRASES) return this.items;
    this.catchUp();
    const found: Item[] = [];
    let start = 0;
    for (const { end, bits } of [...this.blocks, { end: this.items.length, bits: undefined }]) {
      if (!bits || phrases.some((grams) => grams.every((gram) => has(bits, gram))))
        for (let at = start; at < end; at++) found.push(this.items[at]);
      start = end;
    }
    return found;
  }

  private catchUp(): void {
    while (this.read < this.items.length) {
      this.textsOf(this.items[this.read++], (text) => gramsOf(this.words.read(text), 0, undefined, this.grams));
      const words = this.grams.length / LONGEST_GRAM;
      if (words < BLOCK_WORDS) continue;
      const bits = new Int32Array(2 ** Math.round(Math.log2((words * BITS_A_WORD) / 32)));
      for (const gram of this.grams) bits[cellOf(bits, gram)] |= maskOf(gram);
      this.blocks.push({ end: this.read, bits });
      this.grams = [];
    }
  }
}

const cellOf = (bits: Int32Array, gram: number): number => (gram ^ (gram >>> 16)) & (bits.length - 1);

/** Three bits of one cell, so that a test is one read. */
function maskOf(gram: number): number {
  const mixed = Math.imul(gram, 0x85ebca6b);
  return (1 << (mixed >>> 27)) | (1 << (mixed >>> 22)) | (1 << (mixed >>> 17));
}

function has(bits: Int32Array, gram: number): boolean {
  const mask = maskOf(gram);
  return (bits[cellOf(bits, gram)] & mask) === mask;
}
