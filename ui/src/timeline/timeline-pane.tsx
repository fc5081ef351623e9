import "./timeline.css";
import { lasting, plural, type Timeline } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useTimeline } from "../api/windows.ts";
import { Empty, Loaded } from "../parts/states.tsx";
import { useRun } from "../run/run-context.ts";
import { CAUSE_LABELS } from "../words/causes.ts";
import { Lanes } from "./lanes.tsx";
import { type Span, spanIn, spanText, WHOLE, zoomed } from "./span.ts";
import { StepRows } from "./step-rows.tsx";

export function TimelinePane(): ReactNode {
  const { report, totals, view, href } = useRun();
  const span = spanIn(view.span);
  const query = useTimeline(report, { ...span, event: view.event });
  if (totals.steps === 0)
    return (
      <Empty title="There are no steps to draw">
        <Link href={href({ view: "steps" })}>See all events</Link>.
      </Empty>
    );
  return (
    <section className="timeline" aria-label="Timeline" aria-busy={query.isLoading || query.isPlaceholderData}>
      <Loaded query={query} what="the timeline">
        {(timeline) => (
          <>
            <Toolbar timeline={timeline} span={span} />
            <Lanes timeline={timeline} />
            <StepRows timeline={timeline} />
          </>
        )}
      </Loaded>
    </section>
  );
}

function Toolbar({ timeline, span }: { timeline: Timeline; span: Span }): ReactNode {
  const { report, view, go } = useRun();
  const cause = CAUSE_LABELS[report.attribution?.namedBy ? "named-cause" : "likely-cause"].toLowerCase();
  const aboutTime = report.gaps.flatMap(({ kind, message }) => (kind === "invented-time" ? message : []));
  const width = span.to - span.from;
  const middle = span.from + width / 2;
  const focus = timeline.marks.find(({ event }) => event.id === view.event)?.from ?? middle;
  const moves: [label: string, next: Span][] = [
    ["Earlier", zoomed(middle - width / 2, width)],
    ["Zoom out", zoomed(middle, width * 4)],
    ["Zoom in", zoomed(focus, width / 4)],
    ["Later", zoomed(middle + width / 2, width)],
    ["Whole run", WHOLE],
  ];
  return (
    <>
      <div className="toolbar">
        <fieldset className="segments" aria-label="Part shown">
          {moves.map(([label, next]) => (
            <button
              key={label}
              type="button"
              disabled={spanText(next) === spanText(span)}
              onClick={() => go({ span: spanText(next) })}
            >
              {label}
            </button>
          ))}
        </fieldset>
        <span className="push muted row wrap">
          {["◆ effect", "✕ error", `★ ${cause}`, "▲ where it showed"].map((sign) => (
            <span key={sign}>{sign}</span>
          ))}
        </span>
      </div>
      <p className="caption muted" role="status">
        {captionOf(timeline)} {timeline.timed && aboutTime.join(" ")}
      </p>
    </>
  );
}

function captionOf({ timed, estimatedSteps, folds, totalFolds, marks }: Timeline): string {
  const lengths = totalFolds === 1 ? "" : "the longest ";
  return [
    !timed && "The source has no real times, so steps are spaced evenly, in order.",
    timed && totalFolds === 0 && "Time is to scale.",
    totalFolds > 0 &&
      `Time is to scale, apart from ${plural(totalFolds, "hatched fold")} in which nothing began or ended (${lengths}${lasting(folds[0].ms)}).`,
    folds.length < totalFolds && `Only the longest ${folds.length} are marked.`,
    timed && estimatedSteps > 0 && `Times are partly estimated for ${plural(estimatedSteps, "step")}, drawn dashed.`,
    marks.some(({ steps }) => steps > 1) && "Close steps share a mark: choose it to zoom in.",
  ]
    .filter(Boolean)
    .join(" ");
}
