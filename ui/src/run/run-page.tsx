import "./run.css";
import type { Report } from "@headwater/model";
import { type ReactNode, useEffect, useMemo } from "react";
import { navigate } from "wouter/use-browser-location";
import { useReport } from "../api/queries.ts";
import { Boundary, Loaded } from "../parts/states.tsx";
import { parseRunView, type RunView, runHref } from "../url/run-url.ts";
import { useSearchAs } from "../url/search.ts";
import { NO_SELECTION, RunContext, type RunScope } from "./run-context.ts";
import { RunHeader } from "./run-header.tsx";
import { SidePanel } from "./side-panel.tsx";
import { VIEWS } from "./views.ts";
import { ViewsBar } from "./views-bar.tsx";

export function RunPage({ runId }: { runId: string }): ReactNode {
  return (
    <Loaded query={useReport(runId)} what="the run">
      {(report) => <Workbench runId={runId} report={report} />}
    </Loaded>
  );
}

function Workbench({ runId, report }: { runId: string; report: Report }): ReactNode {
  const view = useSearchAs(parseRunView);
  const events = useMemo(() => new Map(report.events.map((event) => [event.id, event])), [report]);
  const scope = useMemo((): RunScope => {
    const href = (change: RunView): string => runHref(runId, { ...view, ...change });
    const go: RunScope["go"] = (change, options) => {
      if (href(change) !== href({})) navigate(href(change), options);
    };
    return { report, events, view, selected: events.get(view.event ?? ""), href, go };
  }, [runId, report, events, view]);

  useEffect(() => {
    const clear = (press: KeyboardEvent): void => {
      if (press.key === "Escape" && !(press.target as Element).matches("input[type=search]")) scope.go(NO_SELECTION);
    };
    addEventListener("keydown", clear);
    return () => removeEventListener("keydown", clear);
  }, [scope]);

  const open = VIEWS.find(({ id }) => id === view.view) ?? VIEWS[0];
  return (
    <RunContext value={scope}>
      <title>{`${report.run.name} · Headwater`}</title>
      <RunHeader />
      {view.event && !scope.selected && (
        <p className="notice" data-tone="warn" role="alert">
          This run has no event with the id {view.event}. Choose a step in the graph.
        </p>
      )}
      <ViewsBar open={open} />
      <div className="workbench" data-wide={open.wide}>
        <Boundary key={open.id}>
          <open.Pane />
        </Boundary>
        {!open.wide && <SidePanel />}
      </div>
    </RunContext>
  );
}
