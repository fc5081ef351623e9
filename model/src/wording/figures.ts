// How the command line and the interface write numbers.

/** Only all is 100%, and only none is 0%. */
export function percent(share: number): string;
export function percent(share: number | null): string | null;
export function percent(share: number | null): string | null {
  if (share === null) return null;
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1) return ">99.9%";
  return `${(share * 100).toLocaleString("en", { maximumFractionDigits: 1 })}%`;
}

/** Three significant digits, and every digit of a whole part. */
export function figure(value: number): string {
  return value.toLocaleString(
    "en",
    Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}

/** To the cent, or to three significant digits below a dollar. */
export function dollars(usd: number): string {
  const digits = usd !== 0 && Math.abs(usd) < 1 ? { minimumSignificantDigits: 2, maximumSignificantDigits: 3 } : {};
  return usd.toLocaleString("en", { style: "currency", currency: "USD", ...digits });
}

/** "1.25M". */
export function roughly(count: number): string {
  return count.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

export function outOf({ numerator, denominator }: { numerator: number; denominator: number }): string {
  return `${figure(numerator)} of ${figure(denominator)}`;
}

export function intervalText(interval: { low: number; high: number } | null, write: (value: number) => string): string {
  return interval ? `${write(interval.low)} to ${write(interval.high)}` : "-";
}

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1_000],
] as const;

/** A length of time, or the difference between two. */
export function lasting(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => Math.abs(ms) >= size) ?? ["ms", 1];
  return `${Number((ms / size).toFixed(1))} ${unit}`;
}
