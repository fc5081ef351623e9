import {
  groupName,
  measureText,
  oneLine,
  otherName,
  plural,
  splitWords,
  TREND_MEASURES,
  type TrendFigures,
  type TrendMetric,
  type TrendSeries,
  type Trends,
  trendGaps,
  trendMeasures,
} from "@headwater/model";
import { indented, type Story, section } from "../terminal/story.ts";
import { table } from "../terminal/table.ts";
import { sparkline, timeWords } from "./search.ts";

const MEASURES = Object.values(TREND_MEASURES);
const cells = (figures: TrendFigures): string[] => MEASURES.map((measure) => measureText(measure, figures));

export function trendsStory(trends: Trends, metric: TrendMetric): Story {
  const { by, periods, all, groups, other } = trends;
  const gaps = trendGaps(trends).map((text) => ({ text, tone: "doubt" as const }));
  if (all.total.runs === 0) return [[{ text: "No run matches." }, ...gaps]];
  const measures = trendMeasures(by);
  const headings = ["Cost", "Tokens", "p50", "p95", "Runs", measures.errors.label, "Findings"];
  const range = `from ${timeWords(periods[0].start)} to ${timeWords(periods[periods.length - 1].end)}`;
  const heading = [{ text: `${plural(all.total.runs, "run")} ${range}.`, tone: "strong" as const }, ...gaps];
  if (!by) {
    const rows = periods.flatMap(({ start }, at) =>
      cells(all.points[at]).some((cell) => cell !== "-" && cell !== "0")
        ? [[timeWords(start), ...cells(all.points[at])]]
        : [],
    );
    return [heading, table([["From", ...headings], ...rows, ["All", ...cells(all.total)]])];
  }
  const named: [string, TrendSeries][] = groups.map((group) => [oneLine(groupName(by, group.value), 40), group]);
  if (other) named.push([otherName(by, other.groups), other]);
  named.push(["All", all]);
  const { label, of } = measures[metric === "latency" ? "p95" : metric];
  const lines = named.map(([name, { points }]) => [name, sparkline(points.map((point) => of(point) ?? 0))]);
  const note = splitWords(by);
  return [
    heading,
    [
      ...table([["", ...headings], ...named.map(([name, { total }]) => [name, ...cells(total)])]),
      ...(note ? [indented(note, "quiet")] : []),
    ],
    section(`${label} over time, each line to its own scale`, table([["", ""], ...lines]).slice(1)),
  ];
}
