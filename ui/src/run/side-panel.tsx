import type { ReactNode } from "react";
import { Link } from "wouter";
import { Inspector } from "../inspector/inspector.tsx";
import { Boundary, Empty } from "../parts/states.tsx";
import type { Panel } from "../url/run-url.ts";
import { WhyReport } from "../why/why-report.tsx";
import { eventTitle } from "../words/events.ts";
import { Annotations } from "./annotations.tsx";
import { EventMarks, StepNumber } from "./event-link.tsx";
import { EventList } from "./event-list.tsx";
import { Overview } from "./overview.tsx";
import { useRun } from "./run-context.ts";

const TABS: [Panel, string][] = [
  ["overview", "Overview"],
  ["why", "Why"],
  ["inspect", "Inspector"],
  ["events", "All events"],
];

export function focusSidePanel(): void {
  document.querySelector<HTMLElement>(".side-panel")?.focus();
}

export function SidePanel(): ReactNode {
  const { view, selected, awaitsSelection, href } = useRun();
  // The audit record already says why.
  const ofSelection = view.view === "audit" ? "inspect" : "why";
  const open = view.panel ?? (selected || awaitsSelection ? ofSelection : "overview");
  return (
    <section className="side-panel" aria-label="Explanation" tabIndex={-1}>
      <nav className="tabs" aria-label="Panels">
        {TABS.map(([panel, label]) => (
          <Link key={panel} href={href({ panel })} aria-current={panel === open ? "page" : undefined}>
            {label}
          </Link>
        ))}
      </nav>
      <Boundary key={open}>
        <PanelBody panel={open} />
      </Boundary>
    </section>
  );
}

function PanelBody({ panel }: { panel: Panel }): ReactNode {
  const { selected, awaitsSelection } = useRun();
  if (panel === "overview") return <Overview />;
  if (panel === "events") return <EventList />;
  if (awaitsSelection)
    return (
      <p className="state loading" role="status">
        Loading the step…
      </p>
    );
  if (!selected)
    return <Empty title="Nothing is selected">Choose a step in the graph, or an effect in the overview.</Empty>;
  return (
    <div className="panel-body" key={selected.id}>
      <h2 className="row selection">
        <StepNumber event={selected} /> <span className="clip">{eventTitle(selected)}</span>
        <EventMarks event={selected} />
      </h2>
      {panel === "why" ? <WhyReport event={selected} /> : <Inspector event={selected} />}
      <Annotations event={selected} />
    </div>
  );
}
