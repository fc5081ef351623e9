import { type Histogram, isoTime, plural } from "@headwater/model";
import { scaleLinear, sum } from "d3";
import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from "react";
import { briefMoment, moment } from "../words/format.ts";

const edge = (nanos: string): string => (BigInt(nanos) % 60_000_000_000n === 0n ? briefMoment(nanos) : moment(nanos));

type Props = { buckets: Histogram; onChoose(range: { since: string; until: string }): void };

/** Runs over time. A drag across the bars chooses a range, and so do the arrow keys. */
export function TimeBrush({ buckets, onChoose }: Props): ReactNode {
  // Held as times, since the buckets may be refreshed in mid-drag.
  const [drag, setDrag] = useState<{ from: Histogram[number]; to: Histogram[number] }>();
  if (buckets.length === 0) return null;
  // A bar holds what a search for its range would find.
  const bars = buckets.map(({ runs, failed, ongoing, ...span }) => ({
    ...span,
    ongoing,
    runs: runs + ongoing.runs,
    failed: failed + ongoing.failed,
  }));
  const most = Math.max(...bars.map(({ runs }) => runs), 1);
  const scale = scaleLinear([0, most], [6, 100]);
  const height = (runs: number): number => (runs > 0 ? scale(runs) : 0);
  const [first, last] = drag ? [drag.from, drag.to].sort((a, b) => Number(a.start) - Number(b.start)) : [];
  const brushed = ({ start }: Histogram[number]): boolean =>
    Boolean(first && last && BigInt(start) >= BigInt(first.start) && BigInt(start) < BigInt(last.end));

  function bucketAt({ currentTarget, clientX }: PointerEvent): Histogram[number] {
    const { left, right } = currentTarget.getBoundingClientRect();
    const at = Math.floor(scaleLinear([left, right], [0, buckets.length]).clamp(true)(clientX));
    return buckets[Math.min(at, buckets.length - 1)];
  }

  const head = drag ? buckets.findLastIndex(({ start }) => BigInt(start) <= BigInt(drag.to.start)) : buckets.length - 1;
  const held = buckets.filter(brushed);
  const found = (count: "runs" | "failed"): number => (held[0]?.ongoing[count] ?? 0) + sum(held, (one) => one[count]);
  const tally = `${plural(found("runs"), "run")}, ${found("failed")} failed`;

  function choose(): void {
    setDrag(undefined);
    if (first && last) onChoose({ since: isoTime(first.start), until: isoTime(last.end) });
  }

  function onKey(press: KeyboardEvent): void {
    if (press.altKey || press.ctrlKey || press.metaKey) return;
    const end = buckets.length - 1;
    const moves: Record<string, number> = { ArrowLeft: head - 1, ArrowRight: head + 1, Home: 0, End: end };
    if (press.key === "Enter") choose();
    if (press.key === "Escape") setDrag(undefined);
    if (!(press.key in moves)) return;
    press.preventDefault();
    const to = buckets[Math.max(0, Math.min(end, moves[press.key]))];
    setDrag({ from: press.shiftKey ? (drag?.from ?? buckets[end]) : to, to });
  }

  return (
    <figure className="time-brush card">
      <div
        role="slider"
        tabIndex={0}
        aria-valuemin={0}
        aria-valuemax={buckets.length - 1}
        aria-valuenow={Math.max(0, head)}
        aria-valuetext={first && last ? `${moment(first.start)} to ${moment(last.end)}: ${tally}` : "No range"}
        onKeyDown={onKey}
        onFocus={({ currentTarget }) => {
          const newest = buckets[buckets.length - 1];
          if (currentTarget.matches(":focus-visible")) setDrag({ from: newest, to: newest });
        }}
        onBlur={() => setDrag(undefined)}
        aria-label={`Runs over time: at most ${most} in one period`}
        onPointerDown={(press) => {
          if (press.button !== 0) return;
          press.currentTarget.setPointerCapture(press.pointerId);
          setDrag({ from: bucketAt(press), to: bucketAt(press) });
        }}
        onPointerMove={(move) =>
          drag && move.currentTarget.hasPointerCapture(move.pointerId) && setDrag({ ...drag, to: bucketAt(move) })
        }
        onPointerCancel={() => setDrag(undefined)}
        onPointerUp={({ button }) => button === 0 && choose()}
      >
        <svg viewBox={`0 0 ${buckets.length} 100`} preserveAspectRatio="none" aria-hidden="true">
          {bars.map((bucket, at) => (
            <g key={bucket.start}>
              <title>{`${moment(bucket.start)}: ${plural(bucket.runs, "run")}, ${bucket.failed} failed`}</title>
              <rect className={brushed(bucket) ? "brushed" : "clear"} x={at} width={1} height={100} />
              <path className="all" d={`M${at + 0.08} 100h0.84v${-height(bucket.runs)}h-0.84z`} />
              <path
                className="failed"
                d={`M${at + 0.08} 100h0.84v${-height(bucket.runs) * (bucket.failed / Math.max(bucket.runs, 1))}h-0.84z`}
              />
            </g>
          ))}
        </svg>
      </div>
      <figcaption className="muted">
        <span>{edge((first ?? buckets[0]).start)}</span>
        <span>
          {drag ? `${tally}.` : `Up to ${plural(most, "run")} a bar, the failed ones at its foot.`}{" "}
          <span className="by-pointer">Drag to choose a range.</span>
          <span className="by-keys">← → move, Shift widens, Enter chooses.</span>
        </span>
        <span>{edge((last ?? buckets[buckets.length - 1]).end)}</span>
      </figcaption>
    </figure>
  );
}
