import "./audit.css";
import { type ReactNode, useMemo } from "react";
import { Link } from "wouter";
import { useWhy } from "../api/queries.ts";
import { Unabridged, useFirstFew } from "../parts/first-few.tsx";
import { Sheet } from "../parts/sheet.tsx";
import { Loaded } from "../parts/states.tsx";
import { EventLink, EventMarks } from "../run/event-link.tsx";
import { NO_SELECTION, RunContext, type RunScope, useRun } from "../run/run-context.ts";
import { count } from "../words/format.ts";
import { AuditRecord } from "./audit-record.tsx";

export function AuditView(): ReactNode {
  const { view, selected } = useRun();
  const subject = view.of ?? selected?.id;
  return subject ? <RecordOf key={subject} subject={subject} /> : <EffectChoice />;
}

function RecordOf({ subject }: { subject: string }): ReactNode {
  const scope = useRun();
  // Following a piece of evidence opens it beside the record, which stays.
  const pinned = useMemo(
    (): RunScope => ({ ...scope, href: (change) => scope.href({ of: subject, ...change, panel: "inspect" }) }),
    [scope, subject],
  );
  const query = useWhy(scope.report, subject);
  return (
    <div className="sheet audit">
      <p className="row audit-actions">
        <Link href={scope.href({ ...NO_SELECTION, of: undefined })}>Choose another effect</Link>
        <button type="button" className="primary push" disabled={!query.data} onClick={() => print()}>
          Print
        </button>
      </p>
      <Loaded query={query} what="the record">
        {(why) => (
          <RunContext value={pinned}>
            <Unabridged value={true}>
              <AuditRecord why={why} />
            </Unabridged>
          </RunContext>
        )}
      </Loaded>
    </div>
  );
}

function EffectChoice(): ReactNode {
  const { report, events } = useRun();
  const [shown, more] = useFirstFew(report.effects, 50);
  return (
    <Sheet
      name="Effects to audit"
      answer={shown.length > 0 ? `The run has ${count(report.effects.length, "effect")}` : "No effect was found"}
      note={`Choose ${shown.length > 0 ? "one" : "any step in another view"} for a record that you can print: why it happened, on whose authority, and from which data.`}
    >
      <ul className="entries">
        {shown
          .flatMap(({ event }) => events.get(event) ?? [])
          .map((event) => (
            <li key={event.id}>
              <div className="row">
                <EventLink id={event.id} opens={{ of: event.id, panel: "inspect" }} />
                <EventMarks event={event} />
              </div>
              <p className="muted clip">{event.preview}</p>
            </li>
          ))}
        {more && <li>{more}</li>}
      </ul>
    </Sheet>
  );
}
