import { eventLine, type ListEntries, plural } from "@headwater/model";
import { type ReactNode, useEffect, useState } from "react";
import { useListPages } from "../api/windows.ts";
import { Badge } from "../parts/badge.tsx";
import { EventMarks, LinkTo } from "../run/event-link.tsx";
import { useEvent, useRun } from "../run/run-context.ts";
import { useList } from "../run/use-list.tsx";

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
  const held = selected?.round === round.round ? selected.id : undefined;
  const [isOpen, setOpen] = useState(held !== undefined || totals.rounds === 1);
  useEffect(() => {
    if (held !== undefined) setOpen(true);
  }, [held]);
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
            {plural(round.loops, "loop")} · {plural(round.modelCalls, "model call")} · {plural(round.actions, "action")}{" "}
            · {plural(round.validations, "check")} · {round.retries} retried · {plural(round.replans, "replan")}
          </p>
          <Steps round={round.round} />
        </>
      )}
    </details>
  );
}

function Steps({ round }: { round: number }): ReactNode {
  const { report, selected } = useRun();
  const [shown, more] = useList("roundSteps", 25, `${round}`);
  // A selection that the list has not yet reached comes after it.
  const offset = selected?.round === round ? (selected.step ?? 0) - (shown[0]?.step ?? Infinity) : 0;
  const [far] = useListPages(
    report,
    offset > 0 && offset >= shown.length ? [{ list: "roundSteps", of: `${round}`, offset, limit: 1 }] : [],
  );
  const farStep = far?.data?.entries.find(({ id }) => id === selected?.id);
  return (
    <>
      <ol className="round-steps">
        {shown.map((step, place) => (
          <Step key={step.id} step={step} opensLoop={step.loop !== shown[place - 1]?.loop} />
        ))}
      </ol>
      {more}
      {farStep && (
        <ol className="round-steps">
          <Step step={farStep} opensLoop />
        </ol>
      )}
    </>
  );
}

function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: "nearest" });
}

function Step({ step, opensLoop }: { step: ListEntries["roundSteps"]; opensLoop: boolean }): ReactNode {
  const isSelected = step.id === useRun().selected?.id;
  return (
    <li className="row" data-opens={opensLoop} aria-current={isSelected} ref={isSelected ? reveal : undefined}>
      <span className="loop-name muted">{opensLoop && step.loop !== undefined && `Loop ${step.loop}`}</span>
      <LinkTo event={step} />
      <span className="clip muted">{eventLine(step)}</span>
      {step.wasted && <Badge tone="warn">Wasted</Badge>}
      <EventMarks event={step} />
    </li>
  );
}
