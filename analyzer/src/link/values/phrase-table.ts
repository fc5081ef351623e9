import type { Words } from "./words.ts";

export const MAX_PHRASE_WORDS = 48;

const EMPTY = 0;
const PREFIX = -1;
/** A phrase's hash is a polynomial in these, so that a word can be taken off its front as well as added to its end. */
const LOW_BASE = 0x9e3779b1;
const HIGH_BASE = 0x85ebca6b;

type Found = (phrase: number, start: number, end: number) => void;

const FIRST_SIZE = 128;
/** Below this many prefixes, room costs less than growing often. */
const SMALL = 10_000;
const NO_SLOTS = new Int32Array(0);
const NO_FILTER = new Uint8Array(0);

/** Finds many phrases in a text in one pass: a trie over words, held in one open-addressed table of hashes. */
export class PhraseTable {
  /** Phrases are numbered from 0, as they are added. */
  size = 0;
  /** Three numbers a slot: the two halves of a prefix's hash, then EMPTY, PREFIX, or 1 + its phrase's number. */
  private slots = NO_SLOTS;
  /** Eight bits a slot, set by hash. It is small enough to stay in the processor's cache, and most searches end here. */
  private filter = NO_FILTER;
  private used = 0;

  /** The weights of a word that has just left a row of `shortest`. */
  private readonly lowWeight: number;
  private readonly highWeight: number;

  /** No phrase will have fewer words than `shortest`, so shorter prefixes are neither kept nor sought. */
  constructor(private readonly shortest = 1) {
    this.lowWeight = power(LOW_BASE, shortest);
    this.highWeight = power(HIGH_BASE, shortest);
  }

  /** Gives the number of the phrase that words `from` up to `to` make. */
  add(words: Words, from: number, to: number): number {
    while ((this.used + to - from) * 6 > this.slots.length) this.grow();
    let low = 0;
    let high = 0;
    let slot = 0;
    for (let word = from; word < to; word++) {
      low = (Math.imul(low, LOW_BASE) + words.low(word)) | 0;
      high = (Math.imul(high, HIGH_BASE) + words.high(word)) | 0;
      if (word - from + 1 < this.shortest) continue;
      slot = this.slotOf(low, high);
      if (this.slots[slot + 2] === EMPTY) {
        this.fill(slot, low, high, PREFIX);
        this.used++;
      }
    }
    if (this.slots[slot + 2] === PREFIX) this.slots[slot + 2] = ++this.size;
    return this.slots[slot + 2] - 1;
  }

  /** Calls back with each phrase that occurs, and the offsets of its text. */
  find(words: Words, found: Found): void {
    if (this.size === 0) return;
    const { shortest, lowWeight, highWeight } = this;
    // The hash of the last `shortest` words.
    let low = 0;
    let high = 0;
    for (let last = 0; last < words.count; last++) {
      const first = last - shortest + 1;
      low = (Math.imul(low, LOW_BASE) + words.low(last)) | 0;
      high = (Math.imul(high, HIGH_BASE) + words.high(last)) | 0;
      if (first > 0) {
        low = (low - Math.imul(words.low(first - 1), lowWeight)) | 0;
        high = (high - Math.imul(words.high(first - 1), highWeight)) | 0;
      }
      if (first >= 0 && this.mayHold(low, high)) this.findFrom(words, first, low, high, found);
    }
  }

  /** The phrases that start at word `first`. `low` and `high` are the hash of the shortest that could. */
  private findFrom(words: Words, first: number, low: number, high: number, found: Found): void {
    for (let end = first + this.shortest; ; end++) {
      const state = this.slots[this.slotOf(low, high) + 2];
      if (state === EMPTY) return;
      if (state !== PREFIX) found(state - 1, words.start(first), words.end(end - 1));
      if (end === words.count) return;
      low = (Math.imul(low, LOW_BASE) + words.low(end)) | 0;
      high = (Math.imul(high, HIGH_BASE) + words.high(end)) | 0;
      if (!this.mayHold(low, high)) return;
    }
  }

  private mayHold(low: number, high: number): boolean {
    return (this.filter[this.placeOf(low)] & bitOf(high)) !== 0;
  }

  /** The top bits of a polynomial are the best mixed. */
  private placeOf(low: number): number {
    return (low ^ (low >>> 15)) & (this.filter.length - 1);
  }

  private slotOf(low: number, high: number): number {
    const { slots } = this;
    const mask = this.filter.length - 1;
    for (let place = this.placeOf(low); ; place = (place + 1) & mask) {
      const slot = place * 3;
      if (slots[slot + 2] === EMPTY || (slots[slot] === low && slots[slot + 1] === high)) return slot;
    }
  }

  private fill(slot: number, low: number, high: number, state: number): void {
    this.filter[this.placeOf(low)] |= bitOf(high);
    this.slots[slot] = low;
    this.slots[slot + 1] = high;
    this.slots[slot + 2] = state;
  }

  private grow(): void {
    const old = this.slots;
    const size = Math.max(FIRST_SIZE, this.filter.length * (this.used < SMALL ? 4 : 2));
    this.slots = new Int32Array(3 * size);
    this.filter = new Uint8Array(size);
    for (let slot = 0; slot < old.length; slot += 3) {
      if (old[slot + 2] !== EMPTY)
        this.fill(this.slotOf(old[slot], old[slot + 1]), old[slot], old[slot + 1], old[slot + 2]);
    }
  }
}

function bitOf(high: number): number {
  return 1 << ((high ^ (high >>> 16)) & 7);
}

function power(base: number, exponent: number): number {
  let product = 1;
  for (let times = 0; times < exponent; times++) product = Math.imul(product, base);
  return product;
}
