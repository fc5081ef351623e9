import type { FoldUnit } from "@headwater/model";
import type { ReactNode } from "react";
import { useRun } from "../run/run-context.ts";
import { Tick } from "../run/tick.tsx";
import { FOLD_UNITS } from "../url/run-url.ts";
import { oneOf } from "../url/search.ts";
import type { Layout } from "./layout.ts";
import type { Viewport } from "./use-viewport.ts";

const ZOOM_STEP = 1.25;

export function GraphToolbar({
  hasSlice,
  isPath,
  units,
}: {
  hasSlice: boolean;
  isPath: boolean;
  units: FoldUnit[];
}): ReactNode {
  const { view, go } = useRun();
  return (
    <div className="toolbar">
      <fieldset className="segments" aria-label="Steps drawn" disabled={!hasSlice}>
        <button type="button" aria-pressed={isPath} onClick={() => go({ only: true, all: false })}>
          Causal path
        </button>
        <button type="button" aria-pressed={!isPath} onClick={() => go({ only: false, all: true })}>
          All steps
        </button>
      </fieldset>
      <fieldset className="segments" aria-label="Slice" disabled={!hasSlice}>
        <button type="button" aria-pressed={!view.impact} onClick={() => go({ impact: false })}>
          Causes
        </button>
        <button type="button" aria-pressed={view.impact} onClick={() => go({ impact: true })}>
          Impact
        </button>
      </fieldset>
      <Tick choice="context" label="Context edges" hint="Weak edges, from all that a model saw" />
      <select
        className="push"
        aria-label="Fold"
        value={view.fold ?? ""}
        onChange={({ target }) => go({ fold: oneOf(FOLD_UNITS, target.value), unfold: undefined })}
      >
        <option value="">No folding</option>
        {FOLD_UNITS.map((unit) => (
          <option key={unit} value={unit} disabled={!units.includes(unit)}>
            Fold by {unit}
          </option>
        ))}
      </select>
    </div>
  );
}

export function GraphFooter({ viewport, layout }: { viewport: Viewport; layout: Layout | undefined }): ReactNode {
  const { scale, zoomTo, scroller } = viewport;
  function fit(): void {
    if (!layout || !scroller.current) return;
    zoomTo(Math.min(1, scroller.current.clientWidth / layout.width, scroller.current.clientHeight / layout.height));
  }
  return (
    <div className="toolbar legend">
      <Key look="control" basis="declared" label="Recorded" />
      <Key look="control" basis="inferred" label="Inferred" />
      <Key look="control" basis="experiment" label="Tested" />
      <Key look="data" basis="inferred" label="Carries a value" />
      <fieldset className="segments push" aria-label="Zoom">
        <button type="button" aria-label="Zoom out" onClick={() => zoomTo(scale / ZOOM_STEP)}>
          −
        </button>
        <button type="button" title="Back to full size" onClick={() => zoomTo(1)}>
          {Math.round(scale * 100)}%
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => zoomTo(scale * ZOOM_STEP)}>
          +
        </button>
        <button type="button" onClick={fit}>
          Fit
        </button>
      </fieldset>
    </div>
  );
}

function Key({ look, basis, label }: { look: string; basis: string; label: string }): ReactNode {
  return (
    <span className="tick muted">
      <svg width={24} height={8} aria-hidden="true">
        <path className="stroke" data-look={look} data-basis={basis} d="M0 4H24" />
      </svg>
      {label}
    </span>
  );
}
