import type { ListEntries } from "@headwater/model";
import { type ReactNode, useState } from "react";
import { Badge } from "../parts/badge.tsx";
import { EventMarks, LinkTo } from "../run/event-link.tsx";
import { useEvent, useRun } from "../run/run-context.ts";
import { useList } from "../run/use-list.tsx";
import { eventLine } from "../words/events.ts";
import { count } from "../words/format.ts";

export function Rounds(): ReactNode {
  const { totals, selected } = useRun();
  const [shown, more] = useList("rounds", 30);
  const isFar = shown.length > 0 && !shown.some(({ round }) => round === selected?.round);
  return (
    <section aria-label="Rounds">
      <h3>Rounds</h3>
      {totals.rounds === 0 && <p className="muted">The trace shows no round: no request opens one.</p>}
      {isFar && selected?.round !== undefined && <FarRound number={selected.round} />}
      {shown.map((round) => (
        <Round key={round.round} round={round} />
      ))}
      {more}
    </section>
  );
}

/** The selection's round comes first where the list has not yet reached it. */
function FarRound({ number }: { number: number }): ReactNode {
  const [[round], more] = useList("rounds", 1, `${number}`);
  return round ? <Round key={number} round={round} /> : more;
}

function Round({ round }: { round: ListEntries["rounds"] }): ReactNode {
  const { selected, totals, largestRound } = useRun();
  const request = useEvent(round.request ?? undefined);
  const [isOpen, setOpen] = useState(selected?.round === round.round || totals.rounds === 1);
  const width = (amount: number): { width: string } => ({ width: `${(amount / (largestRound || 1)) * 100}%` });
  return (
    <details className="round" open={isOpen} onToggle={(toggle) => setOpen(toggle.currentTarget.open)}>
      <summary>
        <span className="round-summary">
          <span className="clip">
            <strong>Round {round.round}</strong> {request?.preview}
          </span>
          <span className="figure">
            {round.effectiveEvents} effective, {round.wastedEvents} wasted
          </span>
          <span className="round-bar">
            <span className="effective" style={width(round.effectiveEvents)} />
            <span className="wasted" style={width(round.wastedEvents)} />
          </span>
        </span>
      </summary>
      {isOpen && (
        <>
          <p className="muted">
            {count(round.loops, "loop")} · {count(round.modelCalls, "model call")} · {count(round.actions, "action")} ·{" "}
            {count(round.validations, "check")} · {round.retries} retried · {count(round.replans, "replan")}
          </p>
          <Steps round={round.round} />
        </>
      )}
    </details>
  );
}

function Steps({ round }: { round: number }): ReactNode {
  const { selected } = useRun();
  const [shown, more] = useList("roundSteps", 25, `${round}`);
  return (
    <>
      <ol className="round-steps">
        {shown.map((step, place) => {
          const opensLoop = step.loop !== shown[place - 1]?.loop;
          return (
            <li key={step.id} className="row" data-opens={opensLoop} aria-current={step.id === selected?.id}>
              <span className="loop-name muted">{opensLoop && step.loop !== undefined && `Loop ${step.loop}`}</span>
              <LinkTo event={step} />
              <span className="clip muted">{eventLine(step)}</span>
              {step.wasted && <Badge tone="warn">Wasted</Badge>}
              <EventMarks event={step} />
            </li>
          );
        })}
      </ol>
      {more}
    </>
  );
}
