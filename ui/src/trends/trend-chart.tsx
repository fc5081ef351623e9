import { localTime, type Measure, measureText, type TrendFigures } from "@headwater/model";
import { cumsum, line, max, minIndex, scaleLinear, sum } from "d3";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useRef, useState } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { useWidth } from "../parts/use-width.ts";
import { type Period, periodWords, type RunsHref, type Series } from "./series.ts";

const [HEIGHT, TOP, BOTTOM, RIGHT] = [260, 10, 24, 6];
const LETTER = 7;

interface Props {
  periods: Period[];
  series: Series[];
  whole: Series;
  measure: Measure;
  /** Bars, one on another, for figures that add up. Otherwise lines. */
  isStacked: boolean;
  /** What to cut the axis by, so that its marks are round: 1 for a count, or a unit of time. */
  unitFor(most: number): number;
  /** What a figure rests on, if it is a rate or a percentile. */
  basisOf?(figures: TrendFigures): string;
  hrefOf: RunsHref;
}

interface Point {
  period: number;
  series: number;
}

/** The pointer and the arrow keys choose a point. A click or Enter opens its runs, while a touch only reads it. */
export function TrendChart({ periods, series, whole, measure, isStacked, unitFor, basisOf, hrefOf }: Props): ReactNode {
  const [frame, width] = useWidth();
  const [chosen, choose] = useState<Point>();
  const isTouch = useRef(false);
  const values = periods.map((_, at) => series.map(({ points }) => measure.of(points[at])));
  const tops = values.map((column) => (isStacked ? [...cumsum(column)] : column));
  const most = max(tops.flat(), (top) => top ?? 0) || 1;
  const unit = unitFor(most);
  const scale = scaleLinear([0, most / unit], [HEIGHT - BOTTOM, TOP]).nice(4);
  const y = (value: number): number => scale(value / unit);
  const ticks = scale
    .ticks(4)
    .map((tick) => tick * unit)
    .filter((tick) => !measure.isCount || Number.isInteger(tick));
  const left = LETTER * (max(ticks, (tick) => measure.write(tick).length) ?? 0) + 16;
  const x = scaleLinear([0, periods.length], [left, Math.max(left + 1, width - RIGHT)]);
  const band = x(1) - x(0);
  const barWidth = Math.min(band * 0.8, 80);

  const choices = isStacked && series.length > 1 ? [...series, whole] : series;
  const point = chosen && chosen.period < periods.length && chosen.series < choices.length ? chosen : undefined;
  const href = ({ period, series: one }: Point): string => hrefOf(choices[one], periods[period]);
  function reading({ period, series: one }: Point): string {
    const { name, points } = choices[one];
    const text = measureText(measure, points[period]);
    return text === "-" ? `${name}: none` : `${name}: ${text}${basisOf ? ` (${basisOf(points[period])})` : ""}`;
  }

  function pointAt({ currentTarget, clientX, clientY }: MouseEvent): Point {
    const box = currentTarget.getBoundingClientRect();
    const period = Math.max(0, Math.min(periods.length - 1, Math.floor(x.invert(clientX - box.left))));
    const value = scale.invert(clientY - box.top) * unit;
    if (isStacked && value >= sum(values[period])) return { period, series: choices.length - 1 };
    const distances = tops[period].map((top, at) => {
      const own = values[period][at];
      if (top === null || own === null || (isStacked && own === 0)) return Infinity;
      return Math.max(value - top, (isStacked ? top - own : top) - value, 0);
    });
    return { period, series: minIndex(distances) };
  }

  function onKey(press: KeyboardEvent): void {
    if (press.altKey || press.ctrlKey || press.metaKey) return;
    const last = periods.length - 1;
    const from = point ?? { period: last, series: 0 };
    const moves: Record<string, Partial<Point>> = {
      ArrowLeft: { period: Math.max(0, from.period - 1) },
      ArrowRight: { period: Math.min(last, from.period + 1) },
      Home: { period: 0 },
      End: { period: last },
      ArrowUp: { series: (from.series + 1) % choices.length },
      ArrowDown: { series: (from.series + choices.length - 1) % choices.length },
    };
    if (press.key === "Enter") navigate(href(from));
    if (!(press.key in moves)) return;
    press.preventDefault();
    choose({ ...from, ...moves[press.key] });
  }

  return (
    <figure className="trend-chart">
      <div
        ref={frame}
        role="slider"
        tabIndex={0}
        aria-label={`${measure.label} over time`}
        aria-valuemin={0}
        aria-valuemax={periods.length - 1}
        aria-valuenow={point?.period ?? periods.length - 1}
        aria-valuetext={point ? `${reading(point)}, ${periodWords(periods[point.period])}` : "No period"}
        onKeyDown={onKey}
        onFocus={({ currentTarget }) =>
          currentTarget.matches(":focus-visible") && choose(point ?? { period: periods.length - 1, series: 0 })
        }
        onPointerDown={({ pointerType }) => {
          isTouch.current = pointerType === "touch";
        }}
        onPointerMove={(move) => choose(pointAt(move))}
        onPointerLeave={({ pointerType }) => pointerType !== "touch" && choose(undefined)}
        onClick={(click) => (isTouch.current ? choose(pointAt(click)) : navigate(href(pointAt(click))))}
      >
        <svg height={HEIGHT} aria-hidden="true">
          {point && <rect className="chosen" x={x(point.period)} width={band} y={TOP} height={y(0) - TOP} />}
          {ticks.map((tick) => (
            <g key={tick} transform={`translate(0 ${y(tick)})`}>
              <line x1={left} x2={x(periods.length)} />
              <text x={left - 8} dy="0.32em" textAnchor="end">
                {measure.write(tick)}
              </text>
            </g>
          ))}
          <TimeAxis periods={periods} x={x} />
          {series.map(({ name, colour }, one) => (
            <g key={name} color={colour} opacity={point && ![one, series.length].includes(point.series) ? 0.45 : 1}>
              {!isStacked && (
                <path
                  className="trend-line"
                  d={
                    line<(number | null)[]>(
                      (_, at) => x(at + 0.5),
                      (column) => y(column[one] ?? 0),
                    ).defined((column) => column[one] !== null)(values) ?? ""
                  }
                />
              )}
              {periods.map(({ start }, at) => {
                const [value, top] = [values[at][one], tops[at][one]];
                if (value === null || top === null) return null;
                const radius = point?.period === at && point.series === one ? 5 : Math.min(3, band / 3);
                return isStacked ? (
                  <rect
                    key={start}
                    x={x(at + 0.5) - barWidth / 2}
                    width={barWidth}
                    y={y(top)}
                    height={value && Math.max(1, y(0) - y(value) - 1)}
                  />
                ) : (
                  <circle key={start} cx={x(at + 0.5)} cy={y(value)} r={radius} />
                );
              })}
            </g>
          ))}
        </svg>
      </div>
      <figcaption>
        {point ? (
          <>
            <strong>{reading(point)}</strong>
            {choices !== series && point.series < series.length && (
              <span>of {measureText(measure, whole.points[point.period])}</span>
            )}
            <span className="muted">{periodWords(periods[point.period])}</span>
            <Link href={href(point)}>
              {choices[point.series].filter ? "See these runs" : "See all the period's runs"}
            </Link>
          </>
        ) : (
          <span className="muted">Choose a point to see its runs.</span>
        )}
        <span className="by-keys muted push">← → period, ↑ ↓ group, Enter opens the runs</span>
      </figcaption>
    </figure>
  );
}

const LABEL_WIDTH = 84;

/** Labels stand at the starts of periods, in the reader's zone. The caption gives a time in full. */
function TimeAxis({ periods, x }: { periods: Period[]; x(at: number): number }): ReactNode {
  const starts = periods.map(({ start }) => localTime(start, "minute"));
  const midnights = starts.flatMap((start, at) => (start.slice(11, 16) === "00:00" ? at : []));
  const perDay = midnights.length > 1 ? midnights[1] - midnights[0] : periods.length;
  const fewest = Math.ceil(LABEL_WIDTH / Math.max(x(1) - x(0), 0.1));
  const isDaily = midnights.length > 1;
  const stride = isDaily ? Math.ceil(fewest / perDay) * perDay : fewest;
  return starts.map((start, at) => {
    if ((at - (midnights[0] ?? 0)) % stride !== 0 || x(at) + LABEL_WIDTH - 16 > x(periods.length) + RIGHT) return null;
    return (
      <g key={periods[at].start} transform={`translate(${x(at)} ${HEIGHT - BOTTOM})`}>
        <line y2={20} />
        <text x={4} y={16}>
          {isDaily || midnights.includes(at) ? start.slice(0, 10) : start.slice(5, 16)}
        </text>
      </g>
    );
  });
}
