export function rounded(value: number, digits = 3): number {
  // Most figures need no rounding, and writing one out is slow.
  const scale = 10 ** digits;
  return Number.isInteger(value) || Math.round(value * scale) / scale === value ? value : Number(value.toFixed(digits));
}

/** Null where there is nothing to take a share of. */
export function share(part: number, whole: number): number | null {
  return whole === 0 ? null : rounded(part / whole);
}

/** The sum of the figures that are known, or null if none is. */
export function sumKnown(figures: (number | null | undefined)[]): number | null {
  return figures.reduce<number | null>(plusKnown, null);
}

export function plusKnown(total: number | null, figure: number | null | undefined): number | null {
  return figure == null ? total : (total ?? 0) + figure;
}

export function greatest(numbers: Iterable<number>): number {
  let most = 0;
  for (const number of numbers) most = Math.max(most, number);
  return most;
}
