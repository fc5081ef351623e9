import type { RunEvent, Turn } from "@headwater/model";
import { eventLine, eventTitle } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useConversationAround } from "../api/windows.ts";
import { Badge } from "../parts/badge.tsx";
import { Speaker } from "../parts/provenance.tsx";
import { EventMarks, LinkTo } from "../run/event-link.tsx";
import { useRun } from "../run/run-context.ts";
import { Fields } from "./fields.tsx";
import type { ChosenTrail } from "./trail-bar.tsx";

/** The title of a message does not say that it is theirs. */
const UNOBVIOUS = ["operator", "third-party"];
const MESSAGES = ["input", "output", "model"];

export function TurnCard({ event, chosen }: { event: RunEvent; chosen: ChosenTrail | undefined }): ReactNode {
  const { report, selected, href } = useRun();
  const { data, error, refetch } = useConversationAround(report, event.step);
  const turn = data?.turns.find((candidate) => candidate.event === event.id);
  const part = chosen && partIn(chosen, event.id);
  const isMessage = MESSAGES.includes(event.kind);
  const isSilent = turn !== undefined && turn.said.length + turn.result.length === 0;
  return (
    <article
      className="turn"
      aria-label={`Step ${event.step}, ${eventTitle(event)}`}
      aria-current={event.id === selected?.id}
      data-voice={isSilent ? "silent" : event.role === "person" ? "person" : isMessage ? "agent" : "action"}
      data-lit={part !== undefined}
    >
      <header className="row">
        <LinkTo event={event} />
        {!isMessage && event.kind !== event.name && <span className="muted kind">{event.kind}</span>}
        {isSilent && <span className="muted clip">{turn.repliesNext ? "wrote the reply below" : event.preview}</span>}
        {turn?.principal && turn.result.length === 0 && UNOBVIOUS.includes(turn.principal) && (
          <Speaker principal={turn.principal} />
        )}
        <span className="push row">
          {part && (
            <Badge tone="info" solid={part !== "Used here"}>
              {part}
            </Badge>
          )}
          <EventMarks event={event} />
        </span>
      </header>
      {turn ? <Body event={event} turn={turn} lit={chosen?.id} /> : <p className="muted">{eventLine(event)}</p>}
      {!turn && error && (
        <button type="button" className="link" onClick={() => refetch()}>
          This is only a preview. Try again to load the text
        </button>
      )}
      {turn?.cut && <Link href={href({ event: event.id, panel: "inspect" })}>The inspector has the rest</Link>}
    </article>
  );
}

function Body({ event, turn, lit }: { event: RunEvent; turn: Turn; lit: string | undefined }): ReactNode {
  const isSpeech = MESSAGES.includes(event.kind) && event.role !== "system";
  return (
    <>
      <Fields event={event} fields={turn.said} lit={lit} room={isSpeech ? 4_000 : 500} />
      {turn.result.length > 0 && (
        <div className="turn-result">
          <span className="muted">Result {turn.principal && <Speaker principal={turn.principal} />}</span>
          <Fields event={event} fields={turn.result} lit={lit} room={500} />
        </div>
      )}
    </>
  );
}

function partIn(trail: ChosenTrail, event: string): string | undefined {
  const { origin, alternatives, grounding, derivation, usedBy } = trail;
  if (alternatives?.includes(event)) return "May have come from here";
  if (derivation?.origins.includes(event)) return "Worked out from here";
  if (origin === event) return grounding === "copied" ? "Came from here" : "First stated here";
  return usedBy.includes(event) ? "Used here" : undefined;
}
