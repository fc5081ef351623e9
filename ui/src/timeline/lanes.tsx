import { capitalized, type Lane, lasting, type Timeline } from "@headwater/model";
import { type CSSProperties, type ReactNode, useCallback, useState } from "react";
import { useRun } from "../run/run-context.ts";
import { type Mark, MarkLink, signsOf } from "./mark-link.tsx";
import { boxesOf } from "./tracks.ts";

const LANES: Record<Lane, string> = {
  plan: "Model calls, plans, claims and hand-offs",
  tool: "Tool calls and memory",
  world: "Outside events, waits and outcomes",
  human: "Messages from and to people, and approvals",
  policy: "Instructions, intents, leases and checks",
  recovery: "Checkpoints, resumes and repairs",
};
const TRACK_HEIGHT = 20;
/** In pixels. */
const NARROWEST_MARK = { plain: 6, signed: 12 };
const NARROWEST_LABEL = 28;

const CLOCK = new Intl.DateTimeFormat(undefined, {
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
  hourCycle: "h23",
});
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
/** For the first tick. The last two have no room for it. */
const DAY_AND_ZONE = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZoneName: "short" });

export function Lanes({ timeline: { marks, folds, ticks, timed } }: { timeline: Timeline }): ReactNode {
  const scope = useRun();
  const [width, setWidth] = useState(600);
  const measure = useCallback((axis: HTMLElement | null) => {
    if (!axis) return undefined;
    const observer = new ResizeObserver(() => setWidth(axis.clientWidth || 1));
    observer.observe(axis);
    return () => observer.disconnect();
  }, []);
  const [from, to] = [ticks[0].at, ticks[ticks.length - 1].at];
  const shareOf = (place: number): number => Math.min(1, Math.max(0, (place - from) / (to - from)));
  const boxOf = (span: { from: number; to: number }): CSSProperties => ({
    left: `${shareOf(span.from) * 100}%`,
    width: `${(shareOf(span.to) - shareOf(span.from)) * 100}%`,
  });
  const pixel = (to - from) / width;
  const narrowest = (held: Mark[]): number => NARROWEST_MARK[signsOf(held, scope).length > 0 ? "signed" : "plain"];
  // Less a pixel, since neighbours may share a border.
  const drawnTo = (mark: Mark): number =>
    Math.max(mark.to, Math.max(from, mark.from) + narrowest([mark]) * pixel) - pixel;
  return (
    <div className="lanes">
      <div className="folds">
        {folds.map((fold) => (
          <span key={fold.from} style={boxOf(fold)} title={`${lasting(fold.ms)}, folded`}>
            {(shareOf(fold.to) - shareOf(fold.from)) * width > NARROWEST_LABEL && lasting(fold.ms)}
          </span>
        ))}
      </div>
      {Object.entries(LANES).map(([lane, holds]) => {
        const own = marks.filter((mark) => mark.lane === lane);
        const boxes = boxesOf(own, drawnTo);
        return (
          <div className="lane" key={lane}>
            <span className={own.length > 0 ? undefined : "muted"} title={holds}>
              {capitalized(lane)}
            </span>
            <ol
              aria-label={`${capitalized(lane)} lane`}
              style={{ height: (Math.max(0, ...boxes.map(({ track }) => track)) + 1) * TRACK_HEIGHT }}
            >
              {boxes.map((box) => (
                <li
                  key={box.marks[0].event.id}
                  style={{ ...boxOf(box), top: box.track * TRACK_HEIGHT, minWidth: narrowest(box.marks) }}
                >
                  <MarkLink box={box} timed={timed} shown={to - from} />
                </li>
              ))}
            </ol>
          </div>
        );
      })}
      <div className="ticks muted" ref={measure}>
        {ticks.map(({ at, value }) => (
          <span key={at}>
            {timed ? `${CLOCK.format(value)}\n${(at === from ? DAY_AND_ZONE : DAY).format(value)}` : `Step ${value}`}
          </span>
        ))}
      </div>
    </div>
  );
}
