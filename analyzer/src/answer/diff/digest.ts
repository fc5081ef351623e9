import { canonicalJson } from "@headwater/model";

/** 64 bits, equal for equal values. It guards against chance, and not against design. */
export function digest(value: unknown): string {
  const text = canonicalJson(value);
  let [high, low] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    high = stir(high ^ text.charCodeAt(at), 0x85ebca6b);
    low = stir(low + text.charCodeAt(at), 0xc2b2ae35);
  }
  return [high, low].map((half) => (half >>> 0).toString(36).padStart(7, "0")).join("");
}

function stir(state: number, factor: number): number {
  const product = Math.imul(state, factor);
  return product ^ (product >>> 15);
}
