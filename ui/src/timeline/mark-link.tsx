import { clearCause, eventTitle, laneOf, plural, type RunEvent, type Timeline } from "@headwater/model";
import { sum } from "d3";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { type RunScope, selecting, useRun } from "../run/run-context.ts";
import { CAUSE_LABELS } from "../words/causes.ts";
import type { Tone } from "../words/tone.ts";
import { spanText, zoomed } from "./span.ts";
import type { Box } from "./tracks.ts";

export type Mark = Timeline["marks"][number];
type Sign = { symbol: string; word: string; tone: Tone };

/** What sets some marks apart, the weightiest first. */
export function signsOf(marks: Mark[], { diagnosis: { attribution }, events, view }: RunScope): Sign[] {
  const holds = (other: RunEvent | undefined): boolean =>
    marks.some(
      ({ event, steps, lane, lastStep }) =>
        other?.step !== undefined &&
        (steps === 1 || other.id !== view.event) &&
        laneOf(other) === lane &&
        other.step >= (event.step ?? 0) &&
        other.step <= lastStep,
    );
  const isCause = attribution !== null && holds(events.get(clearCause(attribution)?.event ?? ""));
  const errors = sum(marks, (mark) => mark.errors);
  const effects = sum(marks, (mark) => mark.effects);
  const signs: (Sign | false)[] = [
    isCause && { symbol: "★", word: CAUSE_LABELS[attribution.verdict].toLowerCase(), tone: "warn" },
    holds(events.get(attribution?.surface ?? "")) && { symbol: "▲", word: "where it showed", tone: "bad" },
    errors > 0 && { symbol: "✕", word: plural(errors, "error"), tone: "bad" },
    effects > 0 && { symbol: "◆", word: plural(effects, "effect"), tone: "effect" },
  ];
  return signs.filter((sign) => sign !== false);
}

export function MarkLink(props: { box: Box<Mark>; timed: boolean; shown: number }): ReactNode {
  const scope = useRun();
  const { view, href } = scope;
  const { marks, from, to } = props.box;
  const [{ event }] = marks;
  const steps = sum(marks, (mark) => mark.steps);
  const signs = signsOf(marks, scope);
  const name =
    steps > 1 ? `${plural(steps, "step")} from step ${event.step}` : `Step ${event.step} ${eventTitle(event)}`;
  const words = [name, ...signs.map(({ word }) => word)].join(", ");
  const closer = zoomed((from + to) / 2, Math.min(props.shown / 4, Math.max((to - from) * 2, props.shown / 50)));
  return (
    <Link
      className="timeline-mark"
      href={href(steps > 1 ? { span: spanText(closer) } : selecting(event.id, view))}
      title={words}
      aria-label={words}
      // The rows below hold the same steps, in order, for the keyboard.
      tabIndex={-1}
      aria-current={marks.some((mark) => mark.event.id === view.event) || undefined}
      data-tone={signs[0]?.tone ?? "info"}
      data-estimated={(props.timed && event.inferred?.includes("time")) || undefined}
    >
      <b>{signs[0]?.symbol}</b>
      {steps > 1 ? (
        <span>({plural(steps, "step")})</span>
      ) : (
        <>
          <span>{event.step}</span> <span>{eventTitle(event)}</span>
        </>
      )}
    </Link>
  );
}
