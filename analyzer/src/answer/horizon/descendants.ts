import type { Run } from "../../link/run.ts";
import { isStrong } from "../../read/edge.ts";

const MAX_SAMPLE = 1024;

/**
 * How many steps depend on each event, by index. Exact counts for all would be quadratic, so each event carries one
 * bit for each of an even sample of the steps. Where the sample is all of them, the counts are exact.
 */
export function descendantCounts({ events, steps }: Run): { counts: Uint32Array; exact: boolean } {
  const stride = Math.ceil(steps.length / MAX_SAMPLE) || 1;
  const words = Math.ceil(steps.length / stride / 32);
  const bits = new Uint32Array(events.length * words);
  const counts = new Uint32Array(events.length);
  for (const event of events.toReversed()) {
    const own = event.index * words;
    for (const edge of event.consequences) {
      const next = edge.to.index * words;
      if (isStrong(edge)) for (let word = 0; word < words; word++) bits[own + word] |= bits[next + word];
    }
    let sampled = 0;
    for (let word = 0; word < words; word++) sampled += bitCount(bits[own + word]);
    counts[event.index] = sampled * stride;
    if (event.step && (event.step - 1) % stride === 0) {
      const lane = (event.step - 1) / stride;
      bits[own + (lane >>> 5)] |= 1 << (lane & 31);
    }
  }
  return { counts, exact: stride === 1 };
}

function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
