import { useEvidenceTrail } from "../summary/evidence.tsx";
import { type Graph, withOtherRuns } from "./other-runs.ts";
import "./graph.css";
import { type GraphWindow, plural } from "@headwater/model";
import { type ReactNode, useMemo, useState } from "react";
import { Link } from "wouter";
import { useGraphWindow, useTrail } from "../api/windows.ts";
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
  const { report, diagnosis, selected, view, href } = useRun();
  const { event, at, impact, context, fold, unfold } = view;
  const hasSlice = Boolean(event ?? diagnosis.attribution);
  const only = hasSlice && (view.only || (!view.all && diagnosis.attribution !== null));
  const query = useGraphWindow(report, { event, at, impact, only, context, fold, unfold });
  const part = query.data;
  const ofEvidence = useEvidenceTrail();
  const ofSelection = useTrail(report, selected ? [selected.id] : []);
  const drawn = useMemo(
    () => part && withOtherRuns(part.graph, report.run.id, [...ofEvidence, ...ofSelection]),
    [part, report.run.id, ofEvidence, ofSelection],
  );
  const viewport = useViewport();
  const { layout, error, busy } = useLayout(drawn, viewport.width);
  const [pointed, setPointed] = useState<Graph["links"][number]>();

  return (
    <section
      className="graph-pane"
      aria-label="Dependency graph"
      aria-busy={query.isLoading || query.isPlaceholderData || busy}
    >
      <GraphToolbar hasSlice={hasSlice} isPath={only} units={part?.units ?? []} />
      <div className="caption muted" role="status">
        {part?.slice ? <SliceCaption slice={part.slice} /> : "Choose a step to light up what led to it."}
        {part && part.graph.rows.length < part.totalRows && (
          <strong>
            Too large to draw whole: this is steps {part.range.first.toLocaleString("en")} to{" "}
            {part.range.last.toLocaleString("en")}. <Link href={href({ view: "steps" })}>Find any other</Link>.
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
                  <Link href={href({ view: "steps" })}>See all events</Link>.
                </Empty>
              ) : error ? (
                <Empty title="The graph could not be arranged">
                  {error} Reload the page. The other views work without it.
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
