import "./inspector.css";
import { type Json, plural, type RunEvent } from "@headwater/model";
import { type ReactNode, useState } from "react";
import { useEventDetail } from "../api/queries.ts";
import { FactsList } from "../parts/facts-list.tsx";
import { Loaded } from "../parts/states.tsx";
import { EventLink } from "../run/event-link.tsx";
import { useRun } from "../run/run-context.ts";
import { hasTime } from "../words/events.ts";
import { duration, moment } from "../words/format.ts";
import { Payload } from "./payload.tsx";

export function Inspector({ event }: { event: RunEvent }): ReactNode {
  const { report, view } = useRun();
  const [recordsOpen, setRecordsOpen] = useState(false);
  return (
    <>
      {event.error && (
        <p className="notice" data-tone="bad">
          {event.error}
        </p>
      )}
      <Loaded query={useEventDetail(report, event.id)} what="the payloads">
        {({ input, output, records }) => (
          <>
            <Payload title={event.kind === "tool" ? "Arguments" : "Input"} value={input} mark={view.mark} />
            <Payload title={event.kind === "tool" ? "Result" : "Output"} value={output} mark={view.mark} />
            {input === undefined && output === undefined && (
              <p className="muted">The trace holds no content for this event.</p>
            )}
            <Payload title="Declared details" value={event.details as Json | undefined} />
            <Facts event={event} />
            <details onToggle={(toggle) => setRecordsOpen(toggle.currentTarget.open)}>
              <summary>Read from {plural(records.length, "record")}</summary>
              {recordsOpen && <Payload title="Records" value={records as Json} />}
            </details>
          </>
        )}
      </Loaded>
    </>
  );
}

function Facts({ event }: { event: RunEvent }): ReactNode {
  const { source, usage } = event;
  const facts: Record<string, ReactNode> = {
    Name: event.name,
    Kind: event.kind,
    Status: event.status,
    Actor: event.actor,
    Model: event.model,
    Inside: event.parent && <EventLink id={event.parent} />,
    Round: event.round,
    Attempt: event.attempt,
    Time: hasTime(event) ? `${moment(event.start)}, for ${duration(event.start, event.end)}` : "not in the source",
    "Tokens in": usage?.inputTokens,
    "Tokens out": usage?.outputTokens,
    Reads: event.reads?.map((resource) => resource.id).join(", "),
    Writes: event.writes?.map((resource) => resource.id).join(", "),
    Inferred: event.inferred?.join(", "),
    "Message index": source.message,
    "Result index": source.resultMessage,
    Trace: <code>{source.traceId}</code>,
    Span: <code>{source.spanId}</code>,
  };
  return (
    <section aria-label="Facts">
      <h3>Facts</h3>
      <FactsList facts={facts} />
    </section>
  );
}
