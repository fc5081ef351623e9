import type { Drift, DriftVector, DriftWindow } from "@headwater/model";
import { eventTitle } from "@headwater/model";
import { bisectCenter, curveStepAfter, area as d3Area, line as d3Line, scaleLinear } from "d3";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useMemo } from "react";
import { selecting, useEvent, useRun } from "../run/run-context.ts";
import { decimal } from "../words/format.ts";
import { DRIFT_PARTS } from "./parts.ts";

/** Plots are drawn in a square of this size, and stretched to fit. */
const SIZE = 100;
const MOVES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** One plot for the whole and one for each part, over the run's steps. So no colour has to tell them apart. */
export function DriftChart({ drift, shape }: { drift: Drift; shape: DriftWindow }): ReactNode {
  const { totals, view, go } = useRun();
  const { threshold } = drift;
  const { points: series, actions, flaggedStep, revisionSteps } = shape;
  const steps = series.map(({ step }) => step);
  const end = totals.steps + 1;
  const x = scaleLinear([0, end], [0, SIZE]);
  const chosen = series.findIndex(({ event }) => event === view.event);
  const place = chosen < 0 ? series.length - 1 : chosen;
  const point = series[place];
  const top = Math.max(1, threshold, drift.peak?.norm ?? 0);
  const named = useEvent(point.event);
  const pointName = `step ${point.step}${named ? `, ${eventTitle(named)}` : ""}`;

  const choose = (index: number, replace: boolean): void =>
    go(selecting(series[Math.max(0, Math.min(series.length - 1, index))].event, view), { replace });
  const click = ({ clientX, currentTarget }: MouseEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    choose(bisectCenter(steps, x.invert(((clientX - left) / width) * SIZE)), false);
  };
  const press = (key: KeyboardEvent): void => {
    if (!(key.key in MOVES)) return;
    key.preventDefault();
    choose(place + MOVES[key.key], chosen >= 0);
  };
  const rule = (step: number, kind: string, label?: string): ReactNode => (
    <span key={kind + step} className={`drift-rule ${kind}`} style={{ left: `${x(step)}%` }}>
      {label && <span data-side={x(step) > SIZE / 2 ? "left" : "right"}>{label}</span>}
    </span>
  );
  const plot = (part: keyof DriftVector | "norm", top: number): ReactNode => (
    <Plot series={series} end={end} part={part} top={top} />
  );

  return (
    <div className="card drift-chart">
      <p className="drift-heading muted">The figures are those at {pointName}.</p>
      <div>
        <p className="drift-row whole">
          <strong>All parts: {decimal(point.norm) ?? "not measured"}</strong>
          <small>from 0 to {decimal(top)}</small>
        </p>
        {DRIFT_PARTS.map(([part, name, share]) => (
          <p key={part} className="drift-row">
            <strong>
              {name}: {decimal(point[part]) ?? "not measured"}
            </strong>
            <small>{share}</small>
          </p>
        ))}
      </div>
      <div
        className="drift-plots"
        role="slider"
        tabIndex={0}
        aria-label="Drift at each action"
        aria-valuemin={1}
        aria-valuemax={actions}
        aria-valuenow={point.action}
        aria-valuetext={`${pointName}: ${decimal(point.norm) ?? "not measured"}`}
        onClick={click}
        onKeyDown={press}
      >
        <div className="drift-row whole">
          {plot("norm", top)}
          <span className="drift-threshold" style={{ bottom: `${(threshold / top) * SIZE}%` }}>
            threshold {threshold}
          </span>
        </div>
        {DRIFT_PARTS.map(([part]) => (
          <div key={part} className="drift-row">
            {series.some((at) => at[part] !== null) ? plot(part, 1) : <small>{drift.unmeasured[part]}</small>}
          </div>
        ))}
        {revisionSteps.map((step) => rule(step, "revision", "◆"))}
        {flaggedStep !== undefined && rule(flaggedStep, "flag", "⚑ flagged")}
        {chosen >= 0 && rule(point.step, "chosen")}
      </div>
      <span className="muted">Step</span>
      <div className="drift-axis" aria-hidden="true">
        {x
          .ticks(6)
          .filter((step) => Number.isInteger(step) && step > 0 && step < end)
          .map((step) => (
            <span key={step} className="drift-tick" style={{ left: `${x(step)}%` }}>
              {step}
            </span>
          ))}
      </div>
    </div>
  );
}

interface PlotProps {
  series: DriftWindow["points"];
  end: number;
  part: keyof DriftVector | "norm";
  top: number;
}

function Plot({ series, end, part, top }: PlotProps): ReactNode {
  const [outline, fill] = useMemo(() => {
    type Corner = [step: number, value: number | null];
    const corners = series
      .map((point): Corner => [point.step, point[part]])
      .filter(([, value], place, all) => value !== all[place - 1]?.[1]);
    // A value holds until the next one, also where the next is not measured.
    const held = corners.flatMap(([step, value], place): Corner[] => [
      [step, value],
      [corners[place + 1]?.[0] ?? end, value],
    ]);
    const x = ([step]: Corner): number => (step / end) * SIZE;
    const y = ([, value]: Corner): number => SIZE - ((value ?? 0) / top) * SIZE;
    const isMeasured = ([, value]: Corner): boolean => value !== null;
    return [d3Line(x, y), d3Area(x, SIZE, y)].map((shape) => shape.curve(curveStepAfter).defined(isMeasured)(held));
  }, [series, end, part, top]);
  return (
    <svg viewBox={`0 0 ${SIZE} ${SIZE}`} preserveAspectRatio="none" aria-hidden="true">
      <path className="fill" d={fill ?? ""} />
      <path className="outline" d={outline ?? ""} />
    </svg>
  );
}
