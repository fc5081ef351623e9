import "./graph.css";
import { type GraphLink, type GraphWindow, plural } from "@headwater/model";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useGraphWindow } from "../api/windows.ts";
import { Empty, Loaded } from "../parts/states.tsx";
import { Gaps } from "../run/gaps.tsx";
import { useRun } from "../run/run-context.ts";
import { Drawing } from "./drawing.tsx";
import { EdgeEvidence } from "./edge-evidence.tsx";
import { GraphFooter, GraphToolbar } from "./graph-controls.tsx";
import { RunStrip } from "./run-strip.tsx";
import { useLayout } from "./use-layout.ts";
import { useViewport } from "./use-viewport.ts";

export function GraphPane(): ReactNode {
  const { report, view, href } = useRun();
  const { event, at, impact, only, context, fold, unfold } = view;
  const query = useGraphWindow(report, { event, at, impact, only, context, fold, unfold });
  const part = query.data;
  const viewport = useViewport();
  const { layout, error, busy } = useLayout(part?.graph, viewport.width);
  const [pointed, setPointed] = useState<GraphLink>();

  return (
    <section
      className="graph-pane"
      aria-label="Dependency graph"
      aria-busy={query.isLoading || query.isPlaceholderData || busy}
    >
      <GraphToolbar hasSlice={Boolean(event ?? report.attribution)} units={part?.units ?? []} />
      <div className="caption muted" role="status">
        {part?.slice ? <SliceCaption slice={part.slice} /> : "Choose a step to light up what led to it."}
        {part && part.graph.rows.length < part.totalRows && (
          <strong>
            Too large to draw whole: this is steps {part.range.first.toLocaleString("en")} to{" "}
            {part.range.last.toLocaleString("en")}. <Link href={href({ panel: "events" })}>Find any other</Link>.
          </strong>
        )}
      </div>
      {part && part.graph.rows.length < part.totalRows && <RunStrip range={part.range} />}
      <div className="graph-frame">
        <div className="graph-scroller" ref={viewport.scroller}>
          <Loaded query={query} what="the graph">
            {({ graph, slice, centre }) =>
              graph.rows.length === 0 ? (
                <Empty title="There are no steps to draw">
                  No messages, model calls or tool calls were recognised here.{" "}
                  <Link href={href({ panel: "events" })}>See all events</Link>.
                </Empty>
              ) : error ? (
                <Empty title="The graph could not be arranged">
                  {error} Reload the page. The panels work without it.
                </Empty>
              ) : layout ? (
                <Drawing {...{ layout, slice, centre, viewport, pointed }} onPoint={setPointed} />
              ) : (
                <p className="state loading">Arranging the graph…</p>
              )
            }
          </Loaded>
        </div>
        {pointed && layout?.routes.some(({ link }) => link.id === pointed.id) && <EdgeEvidence link={pointed} />}
      </div>
      <GraphFooter viewport={viewport} layout={layout} />
    </section>
  );
}

function SliceCaption({ slice }: { slice: NonNullable<GraphWindow["slice"]> }): ReactNode {
  const { totals, view } = useRun();
  const { target, selectedSteps, contextSteps, gaps, totalGaps } = slice;
  return (
    <>
      {selectedSteps.toLocaleString("en")} of {plural(totals.steps, "step")} {view.impact ? "depend on" : "led to"}{" "}
      {target.step === undefined ? target.name : `step ${target.step}`}
      {!view.context && slice.followsContext && ", counting hidden context edges"}
      {contextSteps > 0 && `; ${contextSteps} more, dotted, shown for reference`}.{" "}
      {totalGaps > 0 && (
        <details>
          <summary>{plural(totalGaps, "gap")}</summary>
          {gaps.length < totalGaps && `These are the first ${gaps.length}.`}
          <Gaps gaps={gaps} />
        </details>
      )}
    </>
  );
}
