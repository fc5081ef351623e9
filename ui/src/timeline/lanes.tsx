import { type Lane, laneOf, type RunEvent, type Timeline } from "@headwater/model";
import type { CSSProperties, ReactNode } from "react";
import { Link } from "wouter";
import { selecting, useRun } from "../run/run-context.ts";
import { eventTitle } from "../words/events.ts";
import { capitalised, count, lasting } from "../words/format.ts";
import { spanText, zoomed } from "./span.ts";

type Mark = Timeline["marks"][number];

const LANES: Record<Lane, string> = {
  plan: "Model calls, plans, claims and hand-offs",
  tool: "Tool calls and memory",
  world: "Outside events, waits and outcomes",
  human: "Messages from and to people, and approvals",
  policy: "Instructions, intents, leases and checks",
  recovery: "Checkpoints, resumes and repairs",
};
const TRACKS = 3;
const TRACK_HEIGHT = 20;
/** As shares of the width. */
const NARROWEST_MARK = 0.01;
const NARROWEST_LABEL = 0.05;

const CLOCK = new Intl.DateTimeFormat(undefined, {
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
  hourCycle: "h23",
});
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

export function Lanes({ timeline: { marks, folds, ticks, timed } }: { timeline: Timeline }): ReactNode {
  const [from, to] = [ticks[0].at, ticks[ticks.length - 1].at];
  const shareOf = (place: number): number => Math.min(1, Math.max(0, (place - from) / (to - from)));
  const boxOf = (span: { from: number; to: number }): CSSProperties => ({
    left: `${shareOf(span.from) * 100}%`,
    width: `${(shareOf(span.to) - shareOf(span.from)) * 100}%`,
  });
  return (
    <div className="lanes">
      <div className="folds">
        {folds.map((fold) => (
          <span key={fold.from} style={boxOf(fold)} title={`${lasting(fold.ms)}, folded`}>
            {shareOf(fold.to) - shareOf(fold.from) > NARROWEST_LABEL && lasting(fold.ms)}
          </span>
        ))}
      </div>
      {Object.entries(LANES).map(([lane, holds]) => {
        const own = marks.filter((mark) => mark.lane === lane).sort((a, b) => a.from - b.from);
        const tracks = tracksOf(own, (to - from) * NARROWEST_MARK);
        return (
          <div className="lane" key={lane}>
            <span className={own.length > 0 ? undefined : "muted"} title={holds}>
              {capitalised(lane)}
            </span>
            <ol
              aria-label={`${capitalised(lane)} lane`}
              style={{ height: (Math.max(0, ...tracks) + 1) * TRACK_HEIGHT }}
            >
              {own.map((mark, at) => (
                <li key={mark.event.id} style={{ ...boxOf(mark), top: tracks[at] * TRACK_HEIGHT }}>
                  <MarkLink mark={mark} timed={timed} shown={to - from} />
                </li>
              ))}
            </ol>
          </div>
        );
      })}
      <div className="ticks muted">
        {ticks.map(({ at, value }) => (
          <span key={at}>{timed ? `${CLOCK.format(value)}\n${DAY.format(value)}` : `Step ${value}`}</span>
        ))}
      </div>
    </div>
  );
}

/** Marks that would hide each other go on different tracks. */
function tracksOf(marks: Mark[], narrowest: number): number[] {
  const ends: number[] = Array(TRACKS).fill(-1);
  return marks.map(({ from, to, steps }) => {
    const free = ends.findIndex((end) => end <= from + narrowest / 2);
    const track = free >= 0 ? free : ends.indexOf(Math.min(...ends));
    ends[track] = Math.max(ends[track], to, steps > 1 ? 0 : from + narrowest);
    return track;
  });
}

function MarkLink(props: { mark: Mark; timed: boolean; shown: number }): ReactNode {
  const { report, events, view, href } = useRun();
  const { event, steps, errors, effects, from, to, lane, lastStep } = props.mark;
  const { attribution } = report;
  const holds = (other: RunEvent | undefined): boolean =>
    other?.step !== undefined &&
    (steps === 1 || other.id !== view.event) &&
    laneOf(other) === lane &&
    other.step >= (event.step ?? 0) &&
    other.step <= lastStep;
  const isCause = attribution?.verdict !== "no-clear-cause" && holds(events.get(attribution?.suspects[0]?.event ?? ""));
  const signs = [
    [isCause, "★", "cause", "warn"],
    [holds(events.get(attribution?.surface ?? "")), "▲", "surface", "bad"],
    [errors > 0, "✕", count(errors, "error"), "bad"],
    [effects > 0, "◆", count(effects, "effect"), "effect"],
  ].filter(([applies]) => applies);
  const name =
    steps > 1 ? `${count(steps, "step")} from step ${event.step}` : `Step ${event.step} ${eventTitle(event)}`;
  const words = [name, ...signs.map(([, , word]) => word)].join(", ");
  const closer = zoomed((from + to) / 2, Math.min(props.shown / 4, Math.max((to - from) * 2, props.shown / 50)));
  return (
    <Link
      className="timeline-mark"
      href={href(steps > 1 ? { span: spanText(closer) } : selecting(event.id, view))}
      title={words}
      aria-label={words}
      // The rows below hold the same steps, in order, for the keyboard.
      tabIndex={-1}
      aria-current={event.id === view.event || undefined}
      data-tone={signs[0]?.[3] ?? "info"}
      data-estimated={(props.timed && event.inferred?.includes("time")) || undefined}
    >
      <b>{signs[0]?.[1]}</b>
      {steps > 1 ? (
        <span>{count(steps, "step")}</span>
      ) : (
        <>
          <span>{event.step}</span> <span>{eventTitle(event)}</span>
        </>
      )}
    </Link>
  );
}
