import { clearCause, eventLine, eventTitle, type RunEvent } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Badge } from "../parts/badge.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import type { RunView } from "../url/run-url.ts";
import { CAUSE_LABELS } from "../words/causes.ts";
import { selecting, useEvent, useRun } from "./run-context.ts";

interface LinkProps {
  words?(event: RunEvent): string;
  opens?: RunView;
}

export function EventLink({ id, ...props }: LinkProps & { id: string }): ReactNode {
  const event = useEvent(id);
  return event ? <LinkTo event={event} {...props} /> : <code>{id}</code>;
}

/** An event by its step number and name. Following it selects that event. */
export function LinkTo({ event, words = eventTitle, opens }: LinkProps & { event: RunEvent }): ReactNode {
  const { view, href } = useRun();
  return (
    <Link className="event-link" href={href({ ...selecting(event.id, view), ...opens })} title={eventLine(event)}>
      <StepNumber event={event} /> <span className="clip">{words(event)}</span>
    </Link>
  );
}

export function EventLinks({ ids, few = 6 }: { ids: string[]; few?: number }): ReactNode {
  const [shown, more] = useFirstFew([...new Set(ids)], few);
  return (
    <span className="event-links">
      {shown.map((id) => (
        <EventLink key={id} id={id} />
      ))}
      {more}
    </span>
  );
}

export function StepNumber({ event }: { event: RunEvent }): ReactNode {
  if (event.step === undefined) return <span className="step">{event.kind}</span>;
  return (
    <span className="step">
      <span className="unseen">Step </span>
      {event.step}
    </span>
  );
}

/** What sets an event apart, in words. */
export function EventMarks({ event }: { event: RunEvent }): ReactNode {
  return (
    <>
      {event.effect && <Badge tone="effect">Effect</Badge>}
      {event.status === "error" && (
        <Badge tone={event.recovered ? "plain" : "bad"}>{event.recovered ? "Error, recovered" : "Error"}</Badge>
      )}
      {(event.status === "running" || event.status === "waiting") && <Badge tone="info">{event.status}</Badge>}
      <BlameMarks is={(id) => id === event.id} />
    </>
  );
}

/** Whether the run's problem began or showed here. */
export function BlameMarks({ is }: { is(id: string): boolean }): ReactNode {
  const { attribution, problem } = useRun().diagnosis;
  if (!attribution) return null;
  return (
    <>
      {attribution.suspects.length > 0 && is(attribution.suspects[0].event) && (
        <Badge tone="warn" solid={clearCause(attribution) !== undefined}>
          {CAUSE_LABELS[attribution.verdict]}
        </Badge>
      )}
      {is(attribution.surface) && (
        <Badge tone="bad" solid>
          {problem === "failure" ? "Failure" : "Flagged"}
        </Badge>
      )}
    </>
  );
}
