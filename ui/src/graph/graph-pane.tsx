import "./graph.css";
import type { Slice } from "@headwater/model";
import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useMemo, useState } from "react";
import { Link } from "wouter";
import { useSlice } from "../api/queries.ts";
import { Empty } from "../parts/states.tsx";
import { Gaps } from "../run/gaps.tsx";
import { useRun } from "../run/run-context.ts";
import { count } from "../words/format.ts";
import { Drawing, type Lighting } from "./drawing.tsx";
import { around, type Link as DrawnLink, edgeId, narrowed, stepGraph } from "./drawn-graph.ts";
import { EdgeEvidence } from "./edge-evidence.tsx";
import { GraphFooter, GraphToolbar } from "./graph-controls.tsx";
import { useLayout } from "./use-layout.ts";
import { useViewport } from "./use-viewport.ts";

export function GraphPane(): ReactNode {
  const { report, view, selected, href } = useRun();
  const { attribution } = report;
  // With nothing selected, a failed run shows what led to its failure.
  const target = selected?.id ?? attribution?.surface;
  const centre = selected?.id ?? attribution?.suspects[0]?.event ?? target;
  const slice = useSlice(
    report,
    target ? { [view.impact ? "impact" : "causes"]: target, context: view.context } : undefined,
  );
  const lighting = useMemo(() => slice.data && lightingOf(slice.data), [slice.data]);

  const whole = useMemo(() => stepGraph(report), [report]);
  const only = view.only ? lighting : undefined;
  const wanted = useMemo(() => {
    const links = whole.links.filter(({ edge }) => view.context || edge.kind !== "context");
    return narrowed({ ...whole, links }, (step) => !only || only.events.has(step.id));
  }, [whole, view.context, only]);
  const graph = useMemo(() => around(wanted, centre), [wanted, centre]);

  const viewport = useViewport();
  const awaitsSlice = view.only && slice.isLoading;
  const { layout, error, busy } = useLayout(graph, awaitsSlice ? 0 : viewport.width);
  const [pointed, setPointed] = useState<DrawnLink>();

  return (
    <section
      className="graph-pane"
      aria-label="Dependency graph"
      aria-busy={graph.steps.length > 0 && (busy || slice.isLoading)}
    >
      <GraphToolbar hasSlice={target !== undefined} />
      <div className="caption muted" role="status">
        {target ? <SliceCaption slice={slice} target={target} /> : "Choose a step to light up what led to it."}
        {graph !== wanted && (
          <strong>
            {" "}
            Too large to draw whole: this is {graph.steps.length} of {count(wanted.steps.length, "step")}, around the
            selection. <Link href={href({ panel: "events" })}>Find any other</Link>.
          </strong>
        )}
      </div>
      <div className="graph-frame">
        <div className="graph-scroller" ref={viewport.scroller}>
          {graph.steps.length === 0 ? (
            <Empty title="There are no steps to draw">
              No messages, model calls or tool calls were recognised here.{" "}
              <Link href={href({ panel: "events" })}>See all events</Link>.
            </Empty>
          ) : error ? (
            <Empty title="The graph could not be arranged">{error} Reload the page. The panels work without it.</Empty>
          ) : layout ? (
            <Drawing {...{ layout, lighting, centre, viewport, pointed }} onPoint={setPointed} />
          ) : (
            <p className="state loading">Arranging the graph…</p>
          )}
        </div>
        {pointed && layout?.routes.some(({ link }) => link.id === pointed.id) && <EdgeEvidence edge={pointed.edge} />}
      </div>
      <GraphFooter viewport={viewport} layout={layout} />
    </section>
  );
}

function lightingOf({ events, edges }: Slice): Lighting {
  return { events: new Map(events.map((event) => [event.id, event.membership])), edges: new Set(edges.map(edgeId)) };
}

function SliceCaption({ slice: { data, error }, target }: { slice: UseQueryResult<Slice>; target: string }): ReactNode {
  const { events, view } = useRun();
  if (!data) return error ? `Could not load the slice. ${error.message}` : "Loading the slice…";
  const event = events.get(target);
  const name = event?.step === undefined ? event?.name : `step ${event.step}`;
  const steps = data.events.filter(({ step }) => step !== undefined);
  const linked = steps.filter(({ membership }) => membership === "selected").length;
  const unseen = !view.context && data.edges.some(({ kind }) => kind === "context");
  const beside = steps.filter(({ membership }) => membership === "context").length;
  return (
    <>
      {linked} of {count(data.runSteps, "step")} {view.impact ? "depend on" : "led to"} {name}
      {unseen && ", counting hidden context edges"}
      {beside > 0 && `; ${beside} more, dotted, shown for reference`}.{" "}
      {data.gaps.length > 0 && (
        <details>
          <summary>{count(data.gaps.length, "gap")}</summary>
          <Gaps gaps={data.gaps} />
        </details>
      )}
    </>
  );
}
