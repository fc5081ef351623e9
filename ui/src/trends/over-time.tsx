import {
  capitalized,
  localTime,
  type Measure,
  type MeasureName,
  measureText,
  outOf,
  plural,
  roughly,
  splitWords,
  type TrendFigures,
  type Trends,
  trendGaps,
  trendMeasures,
} from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Table } from "../across/screen.tsx";
import type { RunFilters } from "../url/run-filters.ts";
import { isOfCalls, type RunsHref, runsHref, type Series, seriesOf, wholeOf } from "./series.ts";
import { TrendChart } from "./trend-chart.tsx";

const TIME_UNITS = [86_400_000, 3_600_000, 60_000, 1000];

/** What a total rests on. `noun` is what ends, takes time and fails: a run, or a call. */
const BASES: Record<MeasureName, (figures: TrendFigures, noun: string) => string> = {
  cost: ({ unpricedCalls, costUsd }, noun) =>
    unpricedCalls > 0
      ? `${plural(unpricedCalls, "call")} with no price`
      : costUsd === null
        ? `none for ${noun}s`
        : "in US dollars",
  tokens: ({ inputTokens, outputTokens }, noun) =>
    inputTokens === null ? `none for ${noun}s` : `${roughly(inputTokens)} in, ${roughly(outputTokens ?? 0)} out`,
  p50: ({ timed }, noun) => `of ${plural(timed, noun)}`,
  p95: ({ timed }, noun) => `of ${plural(timed, noun)}`,
  runs: () => "in this range",
  errors: ({ errorRate }, noun) => `${outOf(errorRate)} ${noun}s`,
  findings: ({ findingRate }) => `${outOf(findingRate)} runs`,
};

const NOTES: Partial<Record<MeasureName, string>> = {
  cost: "Where a trace states no cost, it is the model's list price.",
  findings:
    "The share of runs with a finding of high or medium severity. The judge reads a sample, so its findings do not count.",
};

interface Props {
  trends: Trends;
  name: MeasureName;
  filters: RunFilters<"measure" | "limit">;
  /** The controls of the chart. */
  children: ReactNode;
}

export function OverTime({ trends, name, filters, children }: Props): ReactNode {
  const measures = trendMeasures(trends.by);
  const measure = measures[name];
  const series = seriesOf(trends);
  const hrefOf = runsHref(trends, name, filters);
  const noun = isOfCalls(trends) ? `${trends.by} call` : "run";
  const isLatency = name === "p50" || name === "p95";
  const isSum = name === "cost" || name === "tokens" || name === "runs";
  const isKnown = series.some(({ total }) => measure.of(total) !== null);
  return (
    <>
      <nav className="trend-totals" aria-label="Measures">
        {(Object.entries(measures) as [MeasureName, Measure][]).map(([key, one]) => (
          <Link
            key={key}
            className="card"
            href={filters.href({ measure: key })}
            aria-current={key === name ? "page" : undefined}
          >
            <span className="muted">{one.label}</span> <strong>{measureText(one, trends.all.total)}</strong>{" "}
            <small className="muted">{BASES[key](trends.all.total, noun)}</small>
          </Link>
        ))}
      </nav>
      <section className="screen-section card" aria-label="Over time">
        <div className="trend-heading">
          <h2>
            {measure.label}
            {trends.by && ` by ${trends.by}`}
          </h2>
          {children}
        </div>
        {isKnown ? (
          <TrendChart
            periods={trends.periods}
            series={series}
            whole={wholeOf(trends)}
            measure={measure}
            isStacked={isSum && !(name === "runs" && isOfCalls(trends))}
            unitFor={(most) => (isLatency && TIME_UNITS.find((unit) => most >= 2 * unit)) || 1}
            basisOf={isSum ? undefined : (figures) => BASES[name](figures, noun)}
            hrefOf={hrefOf}
          />
        ) : (
          <p className="muted">{whatWouldFill(name, trends)}</p>
        )}
        {trends.by && <Groups trends={trends} series={series} measure={measure} hrefOf={hrefOf} />}
        {trends.other && trends.groups.length < 100 && (
          <Link href={filters.href({ limit: "100" })}>
            List {trends.other.groups + trends.groups.length > 100 ? "the first" : "all"}{" "}
            {plural(Math.min(100, trends.other.groups + trends.groups.length), trends.by ?? "")}
          </Link>
        )}
        <p className="muted">
          {[isKnown && NOTES[name], splitWords(trends.by), ...trendGaps(trends)].filter(Boolean).join(" ")}
        </p>
        {isKnown && (
          <details>
            <summary>The chart as a table</summary>
            <Periods trends={trends} series={series} measure={measure} hrefOf={hrefOf} />
          </details>
        )}
      </section>
    </>
  );
}

function whatWouldFill(name: MeasureName, { by }: Trends): string {
  if (by === "tool" && (name === "cost" || name === "tokens"))
    return "Tool calls use no tokens, and have a cost only if they record one. Latency and the error rate say more about tools.";
  if (name === "cost") return "No cost is known. It appears when model calls record their model and tokens, or a cost.";
  if (name === "tokens") return "No tokens are recorded. They appear when model calls record their usage.";
  return "Nothing here has ended with this figure recorded. Latency needs real times, which chat transcripts often lack.";
}

interface TableProps {
  trends: Trends;
  series: Series[];
  measure: Measure;
  hrefOf: RunsHref;
}

function Groups({ trends, series, measure: chosen, hrefOf }: TableProps): ReactNode {
  // A narrow screen shows only the first few.
  const measures = [
    chosen,
    ...Object.values(trendMeasures(trends.by)).filter(({ label }) => label !== chosen.label),
  ].filter((one) => one.of(trends.all.total) !== null);
  return (
    <section className="trend-table" aria-label="Groups">
      <Table columns={[capitalized(trends.by ?? ""), ...measures.map(({ label }) => `#${label}`)]}>
        {series.map((one) => (
          <tr key={one.name}>
            <th scope="row">
              <span className="row">
                <span className="swatch" style={{ background: one.colour }} />
                {one.filter ? <Link href={hrefOf(one)}>{one.name}</Link> : one.name}
              </span>
            </th>
            {measures.map((measure) => (
              <td key={measure.label} className="figure">
                {measureText(measure, one.total)}
              </td>
            ))}
          </tr>
        ))}
      </Table>
    </section>
  );
}

function Periods({ trends, series, measure, hrefOf }: TableProps): ReactNode {
  const columns = trends.by ? [wholeOf(trends), ...series] : series;
  return (
    <section className="trend-table" aria-label="Periods">
      <Table columns={["From", ...columns.map(({ name }) => `#${name}`)]}>
        {trends.periods.map((period, at) => (
          <tr key={period.start}>
            <th scope="row">{localTime(period.start, "minute")}</th>
            {columns.map((one) => {
              const text = measureText(measure, one.points[at]);
              return (
                <td key={one.name} className="figure">
                  {one.filter && measure.of(one.points[at]) ? <Link href={hrefOf(one, period)}>{text}</Link> : text}
                </td>
              );
            })}
          </tr>
        ))}
      </Table>
    </section>
  );
}
