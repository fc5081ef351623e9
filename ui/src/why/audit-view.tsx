import { eventLine, plural } from "@headwater/model";
import "./audit.css";
import { type ReactNode, useMemo } from "react";
import { Link } from "wouter";
import { useListPages, useWhy } from "../api/windows.ts";
import { Unabridged } from "../parts/first-few.tsx";
import { Sheet } from "../parts/sheet.tsx";
import { Loaded } from "../parts/states.tsx";
import { EventLink, EventMarks } from "../run/event-link.tsx";
import { NO_SELECTION, RunContext, type RunScope, useEvent, useRun } from "../run/run-context.ts";
import { useList } from "../run/use-list.tsx";
import { AuditRecord } from "./audit-record.tsx";
import { ExportBundle } from "./export-bundle.tsx";

export function AuditView(): ReactNode {
  const { view, selected, awaitsSelection } = useRun();
  const subject = view.of ?? (awaitsSelection ? view.event : selected?.id);
  return subject ? <RecordOf key={subject} subject={subject} /> : <EffectChoice />;
}

function RecordOf({ subject }: { subject: string }): ReactNode {
  const scope = useRun();
  const query = useWhy(scope.report, subject);
  const cited = query.data?.events;
  // Following a piece of evidence opens it beside the record, which stays.
  const pinned = useMemo(
    (): RunScope => ({
      ...scope,
      events: new Map([...scope.events, ...(cited ?? []).map((event) => [event.id, event] as const)]),
      href: (change) => scope.href({ of: subject, ...change, panel: "inspect" }),
    }),
    [scope, subject, cited],
  );
  const [effects] = useListPages(scope.report, [{ list: "effects", of: query.data?.event ?? subject }]);
  return (
    <div className="sheet audit">
      <p className="row">
        <Link href={scope.href({ ...NO_SELECTION, of: undefined })}>Choose another effect</Link>
        <button type="button" className="primary push" disabled={!query.data || !effects.data} onClick={() => print()}>
          Print
        </button>
      </p>
      <ExportBundle event={query.data?.event ?? subject} />
      <Loaded query={query} what="the record">
        {(why) => (
          <RunContext value={pinned}>
            <Unabridged value={true}>
              <Loaded query={effects} what="the record">
                {({ entries }) => <AuditRecord why={why} effect={entries[0]} madeAt={query.dataUpdatedAt} />}
              </Loaded>
            </Unabridged>
          </RunContext>
        )}
      </Loaded>
    </div>
  );
}

function EffectChoice(): ReactNode {
  const { effects } = useRun().totals;
  const [shown, more] = useList("effects", 50);
  return (
    <Sheet
      name="Effects to audit"
      answer={effects > 0 ? `The run has ${plural(effects, "effect")}` : "No effect was found"}
      note={`Choose ${effects > 0 ? "one" : "any step in another view"} for a record that you can print: why it happened, on whose authority, and from which data.`}
    >
      <ExportBundle />
      <ul className="entries">
        {shown.map(({ event }) => (
          <EffectEntry key={event} id={event} />
        ))}
        {more && <li>{more}</li>}
      </ul>
    </Sheet>
  );
}

function EffectEntry({ id }: { id: string }): ReactNode {
  const event = useEvent(id);
  return (
    <li>
      <div className="row">
        <EventLink id={id} opens={{ of: id, panel: "inspect" }} />
        {event && <EventMarks event={event} />}
      </div>
      <p className="muted clip">{event && eventLine(event)}</p>
    </li>
  );
}
