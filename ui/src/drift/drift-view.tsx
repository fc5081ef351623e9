import "./drift.css";
import { capitalized, type Drift, type DriftWindow, type ListEntries, plural } from "@headwater/model";
import type { ReactNode } from "react";
import { useDriftWindow } from "../api/windows.ts";
import { Badge } from "../parts/badge.tsx";
import { Sheet } from "../parts/sheet.tsx";
import { Loaded } from "../parts/states.tsx";
import { EventLink } from "../run/event-link.tsx";
import { useRun } from "../run/run-context.ts";
import { useList } from "../run/use-list.tsx";
import { DriftChart } from "./drift-chart.tsx";

const BASES: Record<Drift["basis"], string> = {
  declared: "Measured against the contract that the agent declared.",
  policy: "Measured against the contract in your policy file.",
  request: "There is no contract, so the requests stand as the goal.",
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
  const { report, view } = useRun();
  return (
    <Loaded query={useDriftWindow(report, { event: view.event })} what="the drift">
      {(series) => <DriftSheet drift={report.drift} series={series} />}
    </Loaded>
  );
}

function DriftSheet({ drift, series }: { drift: Drift; series: DriftWindow }): ReactNode {
  const { flagged } = drift;
  const { points, actions, flaggedStep } = series;
  const answer = flagged
    ? `The run needs review from step ${flaggedStep}`
    : points.some(({ norm }) => norm !== null)
      ? "No drift over the threshold, in the parts that could be measured"
      : "Drift could not be measured";
  const estimate = drift.goalIsEstimate ? " The goal part is an estimate, and can miss drift." : "";
  return (
    <Sheet name="Drift from the intent" answer={answer} note={BASES[drift.basis] + estimate}>
      {drift.basis === "request" && (
        <p className="notice" data-tone="info">
          A policy states the agent's goal and limits, and fills this view. <code>headwater policy draft</code> writes a
          first one from the agent's instructions; give it to the server with <code>--policy</code>.
        </p>
      )}
      {flagged && (
        <p className="notice" data-tone="bad">
          <EventLink id={flagged.event} /> {capitalized(flagged.reason)}
        </p>
      )}
      {actions > 0 ? (
        <div>
          <DriftChart drift={drift} shape={series} />
          <p className="muted">
            Click a plot, or use the arrow keys on it, to go to an action. ◆ marks a version of the intent. Each part is
            a share from 0 to 1, over the last {plural(drift.window, "action")} since a person revised the intent. “All
            parts” is their Euclidean norm.
            {points.length < actions &&
              ` The plots draw ${points.length.toLocaleString("en")} of ${plural(actions, "action")}: in each short stretch of the run, the highest, the lowest, and the first and last to cross the threshold.`}
          </p>
        </div>
      ) : (
        <p>Drift is measured at each tool call or check, and this run has none.</p>
      )}
      <Moments title="Breaches" list="breaches" says={({ breaches = [] }) => capitalized(breaches.join("; "))} />
      <Moments
        title="Versions of the intent"
        list="revisions"
        says={({ by, reanchors, oversteps }) => (
          <>
            Set by {by === "human" ? "a person" : "the agent"}. {reanchors && "Drift counts from here. "}
            {oversteps.length > 0 && <Badge tone="bad">Oversteps</Badge>} {oversteps.join("; ")}
          </>
        )}
      />
      <Moments
        title="Where a person should confirm the intent again"
        list="reanchorDue"
        says={({ reason }) => OCCASIONS[reason]}
      />
    </Sheet>
  );
}

function Moments<List extends "breaches" | "revisions" | "reanchorDue">(props: {
  title: string;
  list: List;
  says(moment: ListEntries[List]): ReactNode;
}): ReactNode {
  const [shown, more] = useList(props.list, 6);
  if (shown.length === 0) return more;
  return (
    <section aria-label={props.title}>
      <h3>{props.title}</h3>
      <ul className="entries">
        {shown.map((moment) => (
          <li key={JSON.stringify(moment)}>
            <EventLink id={moment.event} /> {props.says(moment)}
          </li>
        ))}
      </ul>
      {more}
    </section>
  );
}
