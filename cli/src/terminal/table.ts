import type { Line } from "./story.ts";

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
