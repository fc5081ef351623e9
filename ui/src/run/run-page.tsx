import "./run.css";
import type { Opening } from "@headwater/model";
import { type ReactNode, useEffect, useMemo } from "react";
import { navigate } from "wouter/use-browser-location";
import { useReport } from "../api/queries.ts";
import { useCitedEvent, useOpening } from "../api/windows.ts";
import { Boundary, Loaded } from "../parts/states.tsx";
import { parseRunView, type RunView, runHref } from "../url/run-url.ts";
import { useSearchAs } from "../url/search.ts";
import { NO_SELECTION, RunContext, type RunScope } from "./run-context.ts";
import { RunHeader } from "./run-header.tsx";
import { focusSidePanel, SidePanel } from "./side-panel.tsx";
import { VIEWS } from "./views.ts";
import { ViewsBar } from "./views-bar.tsx";

const TYPED_IN = "input:not([type=checkbox]), textarea, select";

export function RunPage({ runId }: { runId: string }): ReactNode {
  return (
    <Loaded query={useOpening(runId)} what="the run">
      {(opening) => <Workbench runId={runId} opening={opening} />}
    </Loaded>
  );
}

function Workbench({ runId, opening }: { runId: string; opening: Opening }): ReactNode {
  const view = useSearchAs(parseRunView);
  const open = VIEWS.find(({ id }) => id === view.view) ?? VIEWS[0];
  const wantsWhole = opening.cutAt !== null && view.whole;
  const whole = useReport(wantsWhole ? runId : undefined);
  const report = whole.data ?? opening.report;
  const cutAt = whole.data ? null : opening.cutAt;
  const events = useMemo(() => new Map(report.events.map((event) => [event.id, event])), [report]);

  const fetchesSelection = cutAt !== null && view.event !== undefined && !events.has(view.event);
  const found = useCitedEvent(report, fetchesSelection ? view.event : undefined);
  const selected = found.data ?? events.get(view.event ?? "");
  const awaitsSelection = fetchesSelection && found.isPending;
  const isMissing = view.event && !selected && !awaitsSelection;

  const scope = useMemo((): RunScope => {
    const href = (change: RunView): string => runHref(runId, { ...view, ...change });
    const go: RunScope["go"] = (change, options) => {
      if (href(change) !== href({})) navigate(href(change), options);
    };
    return { ...opening, report, cutAt, events, view, selected, awaitsSelection, href, go };
  }, [runId, opening, report, cutAt, events, view, selected, awaitsSelection]);

  useEffect(() => {
    const obey = (press: KeyboardEvent): void => {
      if ((press.target as Element).matches(TYPED_IN) || press.ctrlKey || press.metaKey || press.altKey) return;
      if (press.key === "Escape") scope.go(NO_SELECTION);
      if (press.key === "p") focusSidePanel();
    };
    addEventListener("keydown", obey);
    return () => removeEventListener("keydown", obey);
  }, [scope]);

  return (
    <RunContext value={scope}>
      <title>{`${report.run.name} · Headwater`}</title>
      <RunHeader />
      {isMissing && (
        <p className="notice" data-tone="warn" role="alert">
          {found.error?.message ?? `This run has no event with the id ${view.event}. Choose one under Steps.`}
        </p>
      )}
      <ViewsBar open={open} />
      <button type="button" className="skip" onClick={focusSidePanel}>
        Skip to the side panel (P)
      </button>
      <div className="workbench" data-view={open.id}>
        <Boundary key={open.id}>
          <open.Pane />
        </Boundary>
        <SidePanel />
      </div>
    </RunContext>
  );
}
