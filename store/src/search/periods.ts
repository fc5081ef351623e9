// A range of time, cut at the round times of a time zone.
import { InputError, oneLine, type TrendInterval } from "@headwater/model";

const [MINUTE, HOUR, DAY, WEEK] = [60_000, 3_600_000, 86_400_000, 604_800_000];
const WIDTHS = [
  ...[MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, DAY],
  ...Array.from({ length: 11 }, (_, doublings) => WEEK * 2 ** doublings),
];
const INTERVALS: Record<TrendInterval, number> = { minute: MINUTE, hour: HOUR, day: DAY, week: WEEK };
const A_MONDAY = 4 * DAY;
const USUAL_PERIODS = 36;
const MOST_PERIODS = 400;

/** How far a zone's clocks are ahead of UTC at a time. Both are in milliseconds. */
type Ahead = (ms: number) => number;

export function zoneNamed(timeZone = "UTC"): Ahead {
  try {
    const format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
    return (ms) => {
      const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(ms)) ?? [];
      return (sign === "-" ? -1 : 1) * (+hours * HOUR + +minutes * MINUTE);
    };
  } catch {
    throw new InputError(`"${oneLine(timeZone, 60)}" is not a time zone. Give one such as UTC or Europe/Berlin.`);
  }
}

/** The edges of the periods that hold every time from `low` to `high`, in nanoseconds. */
export function edgesOf(low: bigint, high: bigint, ahead: Ahead, interval?: TrendInterval): bigint[] {
  const [first, last] = [low, high].map((nanos) => Number(nanos / 1_000_000n));
  const countAt = (width: number): number => Math.ceil((last - first) / width) + 1;
  const width = interval ? INTERVALS[interval] : (WIDTHS.find((one) => countAt(one) <= USUAL_PERIODS) as number);
  if (countAt(width) > MOST_PERIODS) {
    throw new InputError(
      `That would be more than ${MOST_PERIODS} periods. Choose a longer interval than a ${interval}, or a shorter range.`,
    );
  }
  // A day begins at midnight when the clocks have changed too, while an hour keeps its length.
  const instantOf = (wall: number): number => wall - ahead(width < DAY ? first : wall - ahead(wall - ahead(wall)));
  const edges: number[] = [];
  let wall = Math.floor((first + ahead(first) - A_MONDAY) / width) * width + A_MONDAY;
  for (; edges.length < 2 || edges[edges.length - 1] <= last; wall += width) edges.push(instantOf(wall));
  return edges.map((ms) => BigInt(Math.max(0, ms)) * 1_000_000n);
}
