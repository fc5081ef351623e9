import type { Line } from "../terminal/story.ts";

export function percent(share: number): string {
  return `${figure(100 * share)}%`;
}

/** Three significant digits, but a whole number is never rounded. */
export function figure(value: number): string {
  return value.toLocaleString(
    "en-US",
    Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  );
}

export function duration(ms: number): string {
  return Math.abs(ms) < 1000 ? `${figure(ms)} ms` : `${figure(ms / 1000)} s`;
}

export function range(interval: { low: number; high: number } | null, write: (value: number) => string): string {
  return interval ? `${write(interval.low)} to ${write(interval.high)}` : "-";
}

/** The first row is the heading. Only the last column wraps. */
export function table(rows: string[][]): Line[] {
  const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, row[column].length), 0));
  return rows.map((row, at) => ({
    lead: `  ${row
      .slice(0, -1)
      .map((cell, column) => cell.padEnd(widths[column] + 2))
      .join("")}`,
    text: row[row.length - 1],
    tone: at === 0 ? "quiet" : undefined,
  }));
}
