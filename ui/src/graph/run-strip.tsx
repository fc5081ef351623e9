import type { GraphWindow, StepTally } from "@headwater/model";
import { type MouseEvent, type ReactNode, useEffect, useRef } from "react";
import { useRun } from "../run/run-context.ts";

const WIDTH = 1200;
const HEIGHT = 56;

/** The whole run at a glance: errors above, effects below, and a frame around the part that is drawn. */
export function RunStrip({ range }: { range: GraphWindow["range"] }): ReactNode {
  const { stretches, totals, go } = useRun();
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const redraw = (): void => draw(canvas.current as HTMLCanvasElement, stretches, totals.steps);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    redraw();
    scheme.addEventListener("change", redraw);
    return () => scheme.removeEventListener("change", redraw);
  }, [stretches, totals.steps]);

  function jump({ clientX, currentTarget }: MouseEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    go({ at: Math.max(1, Math.round(((clientX - left) / width) * totals.steps)) });
  }
  const share = (steps: number): string => `${(steps / totals.steps) * 100}%`;
  return (
    <div className="toolbar run-strip">
      <span className="muted">
        Errors
        <br />
        Effects
      </span>
      <div className="strip">
        <canvas
          ref={canvas}
          width={WIDTH}
          height={HEIGHT}
          role="img"
          aria-label="Errors and effects along the whole run"
          title="The whole run. Click to draw that part."
          onClick={jump}
        />
        <span style={{ left: share(range.first - 1), width: share(range.last - range.first + 1) }} />
      </div>
      <fieldset className="segments" aria-label="Part drawn">
        <button type="button" disabled={!range.earlier} onClick={() => go({ at: range.first })}>
          Earlier
        </button>
        <button type="button" disabled={!range.later} onClick={() => go({ at: range.last })}>
          Later
        </button>
      </fieldset>
    </div>
  );
}

function draw(canvas: HTMLCanvasElement, stretches: StepTally[], steps: number): void {
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.clearRect(0, 0, WIDTH, HEIGHT);
  for (const [what, colour, floor] of [
    ["errors", "--bad", HEIGHT / 2],
    ["effects", "--effect", HEIGHT],
  ] as const) {
    const most = Math.max(...stretches.map((stretch) => stretch[what]));
    pen.fillStyle = getComputedStyle(canvas).getPropertyValue(colour);
    let x = 0;
    for (const stretch of stretches) {
      const width = (stretch.steps / steps) * WIDTH;
      const height = stretch[what] && 8 + (stretch[what] / most) * (HEIGHT / 2 - 12);
      pen.fillRect(x, floor - height, width, height);
      x += width;
    }
  }
}
