import { TooLargeError } from "./engine-errors.ts";

const NEWLINE = 10;

type Send = (rows: Buffer) => Promise<void>;

/**
 * Gives a function that sends rows, a line each, in parts if a proxy refuses them whole. If a row is too large even
 * alone, it throws once the others are stored.
 */
export function splittingInserts(): (rows: Buffer, send: Send) => Promise<void> {
  let smallestRefused = Number.POSITIVE_INFINITY;

  async function refusalOf(rows: Buffer, send: Send): Promise<TooLargeError | undefined> {
    const cut = middleOf(rows);
    if (cut === 0 || rows.length < smallestRefused) {
      try {
        return void (await send(rows));
      } catch (error) {
        if (!(error instanceof TooLargeError)) throw error;
        smallestRefused = Math.min(smallestRefused, rows.length);
        if (cut === 0) return error;
      }
    }
    const first = await refusalOf(rows.subarray(0, cut), send);
    return (await refusalOf(rows.subarray(cut), send)) ?? first;
  }

  return async (rows, send) => {
    const refusal = await refusalOf(rows, send);
    if (refusal) throw refusal;
  };
}

/** Where a line near the middle starts, or 0 if there is only one. */
function middleOf(rows: Buffer): number {
  const half = rows.length >> 1;
  const next = rows.indexOf(NEWLINE, half) + 1;
  return next > 0 && next < rows.length ? next : rows.subarray(0, half).lastIndexOf(NEWLINE) + 1;
}
