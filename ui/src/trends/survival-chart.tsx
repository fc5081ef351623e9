import { percent, plural, type Survival } from "@headwater/model";
import { area, curveStepAfter, line, scaleLinear } from "d3";
import type { ReactNode } from "react";
import { useWidth } from "../parts/use-width.ts";

const HEIGHT = 260;
const START = { step: 0, survival: 1, interval: null };
type Point = Pick<Survival["curve"][number], "step" | "survival" | "interval">;

export function SurvivalChart({ survival: { curve, progress } }: { survival: Survival }): ReactNode {
  const [frame, width] = useWidth();
  const last = curve.at(-1) ?? START;
  const x = scaleLinear([0, Math.max(last.step, 1)], [48, width - 24]);
  const y = scaleLinear([0, 1], [HEIGHT - 40, 12]);
  const points = [START, ...curve];
  const steps = line().curve(curveStepAfter);
  const band = area<Point>(
    ({ step }) => x(step),
    ({ interval, survival }) => y(interval?.low ?? survival),
    ({ interval, survival }) => y(interval?.high ?? survival),
  ).curve(curveStepAfter);
  const gains = progress && [
    { step: 0, mean: 0 },
    ...progress.curve,
    { mean: 0, ...progress.curve.at(-1), step: last.step },
  ];
  const endings = curve.filter(({ censored }) => censored > 0);
  return (
    <figure ref={frame} className="trend-chart">
      <svg height={HEIGHT} role="img" aria-label={`Survival is ${percent(last.survival)} at step ${last.step}`}>
        {y.ticks(5).map((share) => (
          <g key={share} transform={`translate(0 ${y(share)})`}>
            <line x1={x(0)} x2={width - 24} />
            <text x={x(0) - 8} dy="0.32em" textAnchor="end">
              {percent(share)}
            </text>
          </g>
        ))}
        {x
          .ticks(width / 100)
          .filter(Number.isInteger)
          .map((step) => (
            <text key={step} x={x(step)} y={y(0) + 18} textAnchor="middle">
              {step}
            </text>
          ))}
        <text x={width / 2} y={HEIGHT - 4} textAnchor="middle">
          Steps
        </text>
        <path className="survival-band" d={band(points) ?? ""} />
        <path className="survival-line" d={steps(points.map(({ step, survival }) => [x(step), y(survival)])) ?? ""} />
        <path
          className="survival-ends"
          d={endings.map(({ step, survival }) => `M${x(step)} ${y(survival) - 4}v8`).join("")}
        />
        {gains && (
          <path className="survival-progress" d={steps(gains.map(({ step, mean }) => [x(step), y(mean)])) ?? ""} />
        )}
      </svg>
      <figcaption className="muted">
        Kaplan-Meier's curve, with its 95% band. A tick marks where a run ended with no such error.
        {progress && ` The dashed line is the mean declared progress of ${plural(progress.runs, "run")}.`}
      </figcaption>
    </figure>
  );
}
