import "./drift.css";
import type { Drift } from "@headwater/model";
import type { ReactNode } from "react";
import { Badge } from "../parts/badge.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import { Sheet } from "../parts/sheet.tsx";
import { EventLink } from "../run/event-link.tsx";
import { useRun } from "../run/run-context.ts";
import { capitalised, count } from "../words/format.ts";
import { DriftChart } from "./drift-chart.tsx";

const BASES: Record<Drift["basis"], string> = {
  declared: "Measured against the contract that the agent declared.",
  policy: "Measured against the contract in your policy file.",
  request: "There is no contract, so the requests stand as the goal. A policy file lets more parts be measured.",
};

const OCCASIONS: Record<Drift["reanchorDue"][number]["reason"], string> = {
  milestone: "A milestone was reached.",
  failure: "A failure was not recovered.",
  "tool-change": "The tools changed.",
  "lease-change": "A lease changed.",
  "long-sleep": "An hour or more had passed.",
  handoff: "The work was handed over.",
};

export function DriftView(): ReactNode {
  const { report, events } = useRun();
  const { drift } = report;
  const { flagged, series, revisions, reanchorDue } = drift;
  const answer = flagged
    ? `The run needs review from step ${events.get(flagged.event)?.step}`
    : series.some(({ norm }) => norm !== null)
      ? "No drift over the threshold, in the parts that could be measured"
      : "Drift could not be measured";
  const estimate = drift.goalIsEstimate ? " The goal part is an estimate, and can miss drift." : "";
  return (
    <Sheet name="Drift from the intent" answer={answer} note={BASES[drift.basis] + estimate}>
      {flagged && (
        <p className="notice" data-tone="bad">
          <EventLink id={flagged.event} /> {capitalised(flagged.reason)}
        </p>
      )}
      {series.length > 0 ? (
        <div>
          <DriftChart drift={drift} />
          <p className="muted">
            Click a plot, or use the arrow keys on it, to go to an action. ◆ marks a version of the intent. Each part is
            a share from 0 to 1, over the last {count(drift.window, "action")} since a person revised the intent. “All
            parts” is their Euclidean norm.
          </p>
        </div>
      ) : (
        <p>Drift is measured at each tool call or check, and this run has none.</p>
      )}
      <Moments
        title="Breaches"
        moments={series.flatMap(({ event, breaches }) =>
          breaches?.length ? { event, says: capitalised(breaches.join("; ")) } : [],
        )}
      />
      <Moments
        title="Versions of the intent"
        moments={revisions.map(({ event, by, reanchors, oversteps }) => ({
          event,
          says: (
            <>
              Set by {by === "human" ? "a person" : "the agent"}. {reanchors && "Drift counts from here. "}
              {oversteps.length > 0 && <Badge tone="bad">Oversteps</Badge>} {oversteps.join("; ")}
            </>
          ),
        }))}
      />
      <Moments
        title="Where a person should confirm the intent again"
        moments={reanchorDue.map(({ event, reason }) => ({ event, reason, says: OCCASIONS[reason] }))}
      />
    </Sheet>
  );
}

function Moments(props: { title: string; moments: { event: string; reason?: string; says: ReactNode }[] }): ReactNode {
  const [shown, more] = useFirstFew(props.moments, 6);
  if (shown.length === 0) return null;
  return (
    <section aria-label={props.title}>
      <h3>{props.title}</h3>
      <ul className="entries">
        {shown.map(({ event, reason, says }) => (
          <li key={event + reason}>
            <EventLink id={event} /> {says}
          </li>
        ))}
      </ul>
      {more}
    </section>
  );
}
