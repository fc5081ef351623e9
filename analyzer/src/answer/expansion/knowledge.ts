import { Words } from "../../link/values/words.ts";
import type { Event } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";

/** Of a long result, the start stands for the whole. */
const MAX_TEXT = 16_000;
const BITS_PER_STEP = 16_384;
const MAX_BITS = 2 ** 28;

/**
 * For each event, by index, the share of its result that the run had not seen before, in pairs of neighbouring words.
 * Pairs are remembered in a bit set, so a collision can count a new pair as old; the set is sized to keep that rare.
 */
export function newKnowledge(events: Event[]): Float32Array {
  const bits = Math.min(MAX_BITS, 2 ** Math.ceil(Math.log2(Math.max(events.length, 64) * BITS_PER_STEP)));
  const seen = new Uint8Array(bits / 8);
  const shares = new Float32Array(events.length);
  const words = new Words();
  for (const event of events) {
    if (!event.step) continue;
    words.read(textOf(event.kind === "input" ? event.input : (event.output ?? event.error)).slice(0, MAX_TEXT));
    // A pair that is new counts each time that this result has it, so none is marked before all are looked up.
    const fresh: number[] = [];
    for (let word = 0; word < words.count; word++) {
      const bit = (words.low(word) + Math.imul(word > 0 ? words.high(word - 1) : 0, 0x9e3779b1)) & (bits - 1);
      if (!(seen[bit >>> 3] & (1 << (bit & 7)))) fresh.push(bit);
    }
    for (const bit of fresh) seen[bit >>> 3] |= 1 << (bit & 7);
    shares[event.index] = words.count === 0 ? 0 : fresh.length / words.count;
  }
  return shares;
}
