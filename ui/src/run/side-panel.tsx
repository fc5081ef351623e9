import { eventTitle, type RunEvent } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Inspector } from "../inspector/inspector.tsx";
import { Boundary } from "../parts/states.tsx";
import { Evidence } from "../summary/evidence.tsx";
import type { Panel } from "../url/run-url.ts";
import { WhyReport } from "../why/why-report.tsx";
import { Annotations } from "./annotations.tsx";
import { EventMarks, StepNumber } from "./event-link.tsx";
import { NO_SELECTION, useRun } from "./run-context.ts";
import { useIsNarrow } from "./use-narrow.ts";

const TABS: [Panel, string][] = [
  ["why", "Why"],
  ["inspect", "Inspector"],
];

export function focusSidePanel(): void {
  document.querySelector<HTMLElement>(".side-panel")?.focus();
}

/** The run's evidence, until a step is chosen. On a narrow screen it opens over the view, and only for a step. */
export function SidePanel(): ReactNode {
  const { view, selected, awaitsSelection } = useRun();
  const isNarrow = useIsNarrow();
  const showsStep = view.panel !== "overview" && (selected || awaitsSelection);
  if (isNarrow && !showsStep) return null;
  return (
    <section className="side-panel" aria-label="Explanation" tabIndex={-1}>
      {!showsStep ? (
        <div className="panel-body">
          <Boundary>
            <Evidence />
          </Boundary>
        </div>
      ) : selected ? (
        <StepPanel event={selected} />
      ) : (
        <p className="state loading" role="status">
          Loading the step…
        </p>
      )}
    </section>
  );
}

function StepPanel({ event }: { event: RunEvent }): ReactNode {
  const { view, href } = useRun();
  // The audit record already says why.
  const open = view.panel ?? (view.view === "audit" ? "inspect" : "why");
  return (
    <>
      <header className="row selection">
        <h2 className="row wrap">
          <StepNumber event={event} /> <span className="clip">{eventTitle(event)}</span>
          <EventMarks event={event} />
        </h2>
        <Link className="push close" href={href(NO_SELECTION)} title="Close this step (Esc)">
          Close
        </Link>
      </header>
      <nav className="tabs" aria-label="Panels">
        {TABS.map(([panel, label]) => (
          <Link key={panel} href={href({ panel })} aria-current={panel === open ? "page" : undefined}>
            {label}
          </Link>
        ))}
      </nav>
      <Boundary key={open + event.id}>
        <div className="panel-body">
          {open === "why" ? <WhyReport event={event} /> : <Inspector event={event} />}
          <Annotations event={event} />
        </div>
      </Boundary>
    </>
  );
}
