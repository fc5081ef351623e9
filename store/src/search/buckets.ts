import type { Params } from "../engine/engine.ts";

export const MOST_BUCKETS = 60;
const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const WEEKS = Array.from({ length: 11 }, (_, doublings) => 7 * DAY * 2 ** doublings);
const WIDTHS = [1, 5, 15, MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, DAY, ...WEEKS].map(
  (seconds) => BigInt(seconds) * 1_000_000_000n,
);

/** A range of time, and the width of the buckets that it is cut into. */
export type Grid = [low: string, high: string, width: string];

/** SQL that names `grid`: the range that was asked for, or else the one that the rows fill, cut at round times. */
export function gridOf(time: string, params: Params, condition = "1"): string {
  const first = params.since === undefined ? `minIf(${time}, ${condition})` : "{since:UInt64}";
  const last =
    params.until === undefined ? `maxIf(${time}, ${condition})` : "toUInt64(greatest({until:UInt64}, 1) - 1)";
  return `(least(${first}, ${last}) AS low, greatest(${first}, ${last}) AS high,
    arrayFirst(width -> intDiv(high, width) - intDiv(low, width) < ${MOST_BUCKETS}, [${WIDTHS}])) AS grid`;
}

/** SQL for a time's 0-based bucket. One that is outside the range is in the nearest. */
export const bucketOf = (time: string, [low, high, width]: Grid = ["grid.1", "grid.2", "grid.3"]): string =>
  `toUInt32(intDiv(clamp(${time}, toUInt64(${low}), toUInt64(${high})), ${width}) - intDiv(${low}, ${width}))`;

export function bucketsIn(grid: Grid): { start: string; end: string }[] {
  const [low, high, width] = grid.map(BigInt);
  return Array.from({ length: Number(high / width - low / width) + 1 }, (_, at) => {
    const start = (low / width + BigInt(at)) * width;
    return { start: `${start}`, end: `${start + width}` };
  });
}
