/** Only all is 100%, and only none is 0%. */
export function percent(share: number): string;
export function percent(share: number | null): string | null;
export function percent(share: number | null): string | null {
  if (share === null) return null;
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1) return ">99.9%";
  return `${(share * 100).toLocaleString("en", { maximumFractionDigits: 1 })}%`;
}

export function decimal(figure: number | null): string | null {
  return figure?.toLocaleString("en", { maximumFractionDigits: Math.abs(figure) < 1 ? 4 : 2 }) ?? null;
}

/** Three significant digits, and every digit of a whole part. */
export function figure(value: number): string {
  return value.toLocaleString(
    "en",
    Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}

export function outOf({ numerator, denominator }: { numerator: number; denominator: number }): string {
  return `${figure(numerator)} of ${figure(denominator)}`;
}

export function range(interval: { low: number; high: number } | null, text: (value: number) => string): string {
  return interval ? `${text(interval.low)} to ${text(interval.high)}` : "none";
}
