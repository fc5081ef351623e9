import type { Params } from "../engine/engine.ts";

const MOST_BUCKETS = 60n;
const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const WIDTHS = [1, 5, 15, MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, DAY, 7 * DAY].map(
  (seconds) => BigInt(seconds) * 1_000_000_000n,
);

export interface Buckets {
  spans: { start: string; end: string }[];
  /** SQL for a row's 0-based bucket. A run that reaches outside the range is in the nearest. */
  index: string;
}

/** The first and last times of some rows. */
export type Extent = [first: string, last: string] | [null, null];

/** SQL for the `Extent` of the rows that meet the condition. */
export const extentOf = (time: string, condition = "1"): string =>
  `(minOrNullIf(${time}, ${condition}), maxOrNullIf(${time}, ${condition}))`;

/** Cuts the range that was asked for, or else the one that the rows fill, at round times. */
export function bucketsOf(time: string, [earliest, latest]: Extent, params: Params): Buckets {
  if (earliest === null) return { spans: [], index: "0" };
  const first = BigInt(`${params.since ?? earliest}`);
  const end = params.until === undefined ? BigInt(latest) : BigInt(`${params.until}`) - 1n;
  const [low, high] = first <= end ? [first, end] : [end, first];
  const fits = (width: bigint): boolean => high / width - low / width < MOST_BUCKETS;
  let width = WIDTHS.find(fits) ?? WIDTHS[WIDTHS.length - 1];
  while (!fits(width)) width *= 2n;
  const start = low / width;
  return {
    spans: Array.from({ length: Number(high / width - start) + 1 }, (_, at) => ({
      start: `${(start + BigInt(at)) * width}`,
      end: `${(start + BigInt(at + 1)) * width}`,
    })),
    index: `toUInt32(intDiv(clamp(${time}, toUInt64(${low}), toUInt64(${high})), ${width}) - ${start})`,
  };
}
