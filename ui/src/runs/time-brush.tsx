import { type Histogram, isoTime } from "@headwater/model";
import { scaleLinear } from "d3";
import { type PointerEvent, type ReactNode, useState } from "react";
import { count, moment } from "../words/format.ts";

type Props = { buckets: Histogram; onChoose(range: { since: string; until: string }): void };

/** Runs over time. Dragging across the bars chooses a range; the keyboard's way is the Since and Until boxes. */
export function TimeBrush({ buckets, onChoose }: Props): ReactNode {
  // Held as times, since the buckets may be refreshed in mid-drag.
  const [drag, setDrag] = useState<{ from: Histogram[number]; to: Histogram[number] }>();
  if (buckets.length === 0) return null;
  const most = Math.max(...buckets.map(({ runs }) => runs), 1);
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

  return (
    <figure className="time-brush card">
      <svg
        role="img"
        aria-label={`Runs over time: at most ${most} in one period`}
        viewBox={`0 0 ${buckets.length} 100`}
        preserveAspectRatio="none"
        onPointerDown={(press) => {
          if (press.button !== 0) return;
          press.currentTarget.setPointerCapture(press.pointerId);
          setDrag({ from: bucketAt(press), to: bucketAt(press) });
        }}
        onPointerMove={(move) => drag && setDrag({ ...drag, to: bucketAt(move) })}
        onPointerCancel={() => setDrag(undefined)}
        onPointerUp={() => {
          setDrag(undefined);
          if (first && last) onChoose({ since: isoTime(first.start), until: isoTime(last.end) });
        }}
      >
        {buckets.map((bucket, at) => (
          <g key={bucket.start}>
            <title>{`${moment(bucket.start)}: ${count(bucket.runs, "run")}, ${bucket.failed} failed`}</title>
            <rect className={brushed(bucket) ? "brushed" : "clear"} x={at} width={1} height={100} />
            <path className="all" d={`M${at + 0.08} 100h0.84v${-height(bucket.runs)}h-0.84z`} />
            <path
              className="failed"
              d={`M${at + 0.08} 100h0.84v${-height(bucket.runs) * (bucket.failed / Math.max(bucket.runs, 1))}h-0.84z`}
            />
          </g>
        ))}
      </svg>
      <figcaption className="muted">
        <span>{moment((first ?? buckets[0]).start)}</span>
        <span>Up to {count(most, "run")} a bar, the failed ones at its foot. Drag to choose a range.</span>
        <span>{moment((last ?? buckets[buckets.length - 1]).end)}</span>
      </figcaption>
    </figure>
  );
}
