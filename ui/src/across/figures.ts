export const COHORT_FILTERS = ["since", "until", "service", "agent", "model", "version"] as const;

/** Three significant digits, and every digit of a whole part. */
export function figure(value: number): string {
  return value.toLocaleString(
    "en",
    Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
  );
}

export function percent(share: number): string {
  return `${figure(share * 100)}%`;
}

export function outOf({ numerator, denominator }: { numerator: number; denominator: number }): string {
  return `${figure(numerator)} of ${figure(denominator)}`;
}

export function range(interval: { low: number; high: number } | null, text: (value: number) => string): string {
  return interval ? `${text(interval.low)} to ${text(interval.high)}` : "none";
}
