import type { Expansion, RunEvent } from "@headwater/model";
import { group, max } from "d3";
import { type ReactNode, useMemo, useState } from "react";
import { Badge } from "../parts/badge.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import { EventLink, EventMarks } from "../run/event-link.tsx";
import { useRun } from "../run/run-context.ts";
import { eventLine } from "../words/events.ts";
import { count } from "../words/format.ts";

export function Rounds(): ReactNode {
  const { events, expansion } = useRun().report;
  const [shown, more] = useFirstFew(expansion.rounds, 30);
  const wasted = useMemo(() => new Set(expansion.wasted), [expansion]);
  const stepsOf = useMemo(
    () =>
      group(
        events.filter(({ step }) => step !== undefined),
        ({ round }) => round,
      ),
    [events],
  );
  const largest = max(expansion.rounds, (round) => round.effectiveEvents + round.wastedEvents) || 1;
  return (
    <section aria-label="Rounds">
      <h3>Rounds</h3>
      {shown.length === 0 && <p className="muted">The trace shows no round: no request opens one.</p>}
      {shown.map((round) => (
        <Round
          key={round.round}
          round={round}
          steps={stepsOf.get(round.round) ?? []}
          wasted={wasted}
          largest={largest}
        />
      ))}
      {more}
    </section>
  );
}

interface RoundProps {
  round: Expansion["rounds"][number];
  steps: RunEvent[];
  wasted: Set<string>;
  largest: number;
}

function Round({ round, steps, wasted, largest }: RoundProps): ReactNode {
  const { events, selected, report } = useRun();
  const [isOpen, setOpen] = useState(selected?.round === round.round || report.expansion.rounds.length === 1);
  const width = (amount: number): { width: string } => ({ width: `${(amount / largest) * 100}%` });
  return (
    <details className="round" open={isOpen} onToggle={(toggle) => setOpen(toggle.currentTarget.open)}>
      <summary>
        <span className="round-summary">
          <span className="clip">
            <strong>Round {round.round}</strong> {events.get(round.request ?? "")?.preview}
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
          <Steps steps={steps} wasted={wasted} />
        </>
      )}
    </details>
  );
}

function Steps({ steps, wasted }: Pick<RoundProps, "steps" | "wasted">): ReactNode {
  const { selected } = useRun();
  const [shown, more] = useFirstFew(steps, 25);
  return (
    <>
      <ol className="round-steps">
        {shown.map((step, place) => {
          const opensLoop = step.loop !== shown[place - 1]?.loop;
          return (
            <li key={step.id} className="row" data-opens={opensLoop} aria-current={step === selected}>
              <span className="loop-name muted">{opensLoop && step.loop !== undefined && `Loop ${step.loop}`}</span>
              <EventLink id={step.id} />
              <span className="clip muted">{eventLine(step)}</span>
              {wasted.has(step.id) && <Badge tone="warn">Wasted</Badge>}
              <EventMarks event={step} />
            </li>
          );
        })}
      </ol>
      {more}
    </>
  );
}
