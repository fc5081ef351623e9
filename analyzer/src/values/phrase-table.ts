import type { Words } from "./words.ts";

export const MAX_PHRASE_WORDS = 48;

const EMPTY = 0;
const PREFIX = -1;

/** Finds many phrases in a text in one pass: a trie over words, held in one open-addressed table of hashes. */
export class PhraseTable<T> {
  /** Three numbers a slot: the two halves of a prefix's hash, then EMPTY, PREFIX, or 1 + the place of its item. */
  private slots = new Int32Array(3 * 1024);
  /** Eight bits a slot, set by hash. It is small enough to stay in the processor's cache, and most searches end here. */
  private filter = new Uint8Array(1024);
  private used = 0;
  private readonly items: T[] = [];

  /** No phrase will have fewer words than `shortest`, so shorter prefixes are neither kept nor sought. */
  constructor(private readonly shortest = 1) {}

  get isEmpty(): boolean {
    return this.used === 0;
  }

  /** The item for words `from` up to `to`, made by `create` if the phrase is new. */
  add(words: Words, from: number, to: number, create: () => T): T {
    if ((this.used + to - from) * 6 > this.slots.length) this.grow();
    let low = 0;
    let high = 0;
    let slot = 0;
    for (let word = from; word < to; word++) {
      low = chain(low, words.low(word));
      high = chain(high, words.high(word));
      if (word - from + 1 < this.shortest) continue;
      slot = this.slotOf(low, high);
      if (this.slots[slot + 2] === EMPTY) {
        this.fill(slot, low, high, PREFIX);
        this.used++;
      }
    }
    if (this.slots[slot + 2] === PREFIX) this.slots[slot + 2] = this.items.push(create());
    return this.items[this.slots[slot + 2] - 1];
  }

  /** Calls back with each phrase that occurs, and the offsets of its text. */
  find(words: Words, found: (item: T, start: number, end: number) => void): void {
    const { filter, shortest } = this;
    for (let first = 0; first + shortest <= words.count; first++) {
      let low = 0;
      let high = 0;
      for (let word = first; word < words.count; word++) {
        low = chain(low, words.low(word));
        high = chain(high, words.high(word));
        if (word - first + 1 < shortest) continue;
        if (!(filter[low & (filter.length - 1)] & (1 << (high & 7)))) break;
        const state = this.slots[this.slotOf(low, high) + 2];
        if (state === EMPTY) break;
        if (state !== PREFIX) found(this.items[state - 1], words.start(first), words.end(word));
      }
    }
  }

  private slotOf(low: number, high: number): number {
    const { slots } = this;
    const mask = this.filter.length - 1;
    for (let place = low & mask; ; place = (place + 1) & mask) {
      const slot = place * 3;
      if (slots[slot + 2] === EMPTY || (slots[slot] === low && slots[slot + 1] === high)) return slot;
    }
  }

  private fill(slot: number, low: number, high: number, state: number): void {
    this.filter[low & (this.filter.length - 1)] |= 1 << (high & 7);
    this.slots[slot] = low;
    this.slots[slot + 1] = high;
    this.slots[slot + 2] = state;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2);
    this.filter = new Uint8Array(this.filter.length * 2);
    for (let slot = 0; slot < old.length; slot += 3) {
      if (old[slot + 2] !== EMPTY)
        this.fill(this.slotOf(old[slot], old[slot + 1]), old[slot], old[slot + 1], old[slot + 2]);
    }
  }
}

function chain(hash: number, word: number): number {
  const mixed = Math.imul(Math.imul(hash, 31) + word, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}
