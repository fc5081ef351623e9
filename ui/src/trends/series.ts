// What the chart and the tables share: the series to show, and the runs behind each figure.
import {
  groupName,
  isoTime,
  localTime,
  type MeasureName,
  otherName,
  type TrendSeries,
  type Trends,
} from "@headwater/model";
import type { RunFilters } from "../url/run-filters.ts";
import { searchOf } from "../url/search.ts";

export type Period = Trends["periods"][number];

export interface Series extends TrendSeries {
  name: string;
  colour: string;
  /** Null if no filter finds just its runs. */
  filter: Record<string, string> | null;
}

const COLOURS = 8;

export const wholeOf = ({ all }: Trends): Series => ({ ...all, name: "All runs", colour: "var(--accent)", filter: {} });

export function seriesOf(trends: Trends): Series[] {
  const { by, groups, other } = trends;
  if (!by) return [wholeOf(trends)];
  const named = groups.map(({ value, ...series }, at) => ({
    ...series,
    name: groupName(by, value),
    colour: `var(--series-${at < COLOURS ? at + 1 : "other"})`,
    filter: value === null ? null : { [by]: value },
  }));
  return other
    ? [...named, { ...other, name: otherName(by, other.groups), colour: "var(--series-other)", filter: null }]
    : named;
}

export const isOfCalls = ({ by }: Trends): boolean => by === "model" || by === "tool";

/** The address of a series' runs, with those first, or alone, that the measure is about. */
export type RunsHref = (series: Series, period?: Period) => string;

export function runsHref(trends: Trends, measure: MeasureName, { search }: RunFilters): RunsHref {
  const focus = {
    cost: { sort: "cost" },
    tokens: { sort: "tokens" },
    p50: { sort: "duration" },
    p95: { sort: "duration" },
    runs: {},
    // A run may complete although one of its calls failed.
    errors: isOfCalls(trends) ? {} : { status: "failed" },
    findings: { attention: "true" },
  }[measure];
  return ({ filter }, period) => {
    const range = period && { since: isoTime(period.start), until: isoTime(period.end) };
    return `/runs${searchOf({ ...focus, ...search, ...filter, ...range })}`;
  };
}

export function periodWords({ start, end }: Period): string {
  return `${localTime(start, "minute")} to ${localTime(end, "minute")}`;
}
