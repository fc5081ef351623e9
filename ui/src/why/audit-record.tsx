import {
  eventLine,
  eventTitle,
  isoTime,
  isUnfinished,
  type ListEntries,
  type RunEvent,
  runHandle,
  WHY_PARTS,
  type Why,
} from "@headwater/model";
import type { ReactNode } from "react";
import { FactsList } from "../parts/facts-list.tsx";
import { Known } from "../parts/provenance.tsx";
import { EventLink } from "../run/event-link.tsx";
import { Gaps } from "../run/gaps.tsx";
import { useRun } from "../run/run-context.ts";
import { runHref } from "../url/run-url.ts";
import { hasTime } from "../words/events.ts";
import { ArgumentsTable } from "./arguments-table.tsx";
import { Part } from "./why-report.tsx";

type Effect = ListEntries["effects"];

const NO_TIME = "not in the source";

/** Why one event happened, complete enough to be read on paper: nothing is folded, and an empty part says so. */
export function AuditRecord({ why, effect, madeAt }: { why: Why; effect?: Effect; madeAt: number }): ReactNode {
  const event = why.events.find(({ id }) => id === why.event);
  if (!event) return null;
  return (
    <article className="audit-record" aria-label="Audit record">
      <header>
        <h2>
          Why {event.step !== undefined && `step ${event.step}, `}
          {eventTitle(event)}
          {event.step !== undefined && ","} happened
        </h2>
        <p>{why.summary}</p>
      </header>
      <Particulars event={event} effect={effect} madeAt={madeAt} />
      {why.gaps.length > 0 ? (
        <Gaps gaps={why.gaps} />
      ) : (
        <Blank title="Gaps in the trace">None was found that bears on this step.</Blank>
      )}
      {WHY_PARTS.map(([part, title]) =>
        why[part].statements.length > 0 ? (
          <Part key={part} title={title} about={why.event} statements={why[part].statements} />
        ) : part === "experiments" ? null : (
          <Blank key={part} title={title}>
            The trace shows nothing on this.
          </Blank>
        ),
      )}
      {why.arguments.length > 0 ? (
        <ArgumentsTable args={why.arguments} />
      ) : (
        <Blank title="Where each argument came from">The trace shows no argument.</Blank>
      )}
      <Evidence events={why.events} />
      <p className="muted">
        What is marked “inferred” is not stated in the trace: Headwater worked it out. Sources are found by matching
        values, so they are evidence and not proof. Long texts are shortened; the inspector holds them whole.
      </p>
    </article>
  );
}

/** Times are in UTC, as paper does not know its reader's zone. */
function Particulars({ event, effect, madeAt }: { event: RunEvent; effect?: Effect; madeAt: number }): ReactNode {
  const { run } = useRun().report;
  const facts: Record<string, ReactNode> = {
    Run: run.name,
    "Run id": <code>{run.id}</code>,
    "Run status": isUnfinished(run.status) ? `${run.status}, so this record may yet change` : run.status,
    "Run times": run.start && run.end ? `${isoTime(run.start)} to ${isoTime(run.end)}` : NO_TIME,
    Service: run.service,
    File: run.source?.file,
    "Done by": event.actor,
    "Step times": hasTime(event) ? `${isoTime(event.start)} to ${isoTime(event.end)}` : NO_TIME,
    "Step status": event.status,
    "Effect, because": effect && (
      <>
        {effect.reason} {effect.basis === "inferred" && <Known as="inferred" />}
      </>
    ),
    "Record made": new Date(madeAt).toISOString(),
    Address: <code>{location.origin + runHref(runHandle(run), { view: "audit", of: event.id })}</code>,
  };
  return (
    <section aria-label="Particulars">
      <FactsList facts={facts} />
    </section>
  );
}

function Evidence({ events }: { events: RunEvent[] }): ReactNode {
  return (
    <section aria-label="Evidence">
      <h3>Evidence: every event cited above</h3>
      <ul className="entries">
        {events.map((event) => (
          <li key={event.id}>
            <div className="row wrap">
              <EventLink id={event.id} />
              <span className="muted">{event.kind}</span>
              {event.inferred?.includes("event") && <Known as="inferred" />}
              <span className="push figure">{hasTime(event) ? isoTime(event.start) : `time ${NO_TIME}`}</span>
            </div>
            <p>{eventLine(event)}</p>
            {event.details && <code>{JSON.stringify(event.details)}</code>}
            <p className="muted">
              <code>
                trace {event.source.traceId}, span {event.source.spanId}
                {event.source.message !== undefined && `, message index ${event.source.message}`}
              </code>
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Blank({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <p className="muted">{children}</p>
    </section>
  );
}
