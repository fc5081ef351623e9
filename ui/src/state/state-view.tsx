import { Known } from "../parts/provenance.tsx";
import "./state.css";
import { isUnfinished, lasting, plural, type Report, type RunState } from "@headwater/model";
import type { ReactNode } from "react";
import { useRunState } from "../api/queries.ts";
import { Badge } from "../parts/badge.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import { Sheet } from "../parts/sheet.tsx";
import { Loaded } from "../parts/states.tsx";
import { EventLink, EventLinks } from "../run/event-link.tsx";
import { useRun } from "../run/run-context.ts";
import { decimal, moment, sentenceCase } from "../words/format.ts";

const AWAITED = { event: "an event", time: "a set time", human: "a person", unknown: "something that it did not name" };
const LEASE_TONES = { live: "good", expired: "warn", revoked: "bad" } as const;
const EFFECTS = [
  ["done", "Done"],
  ["pending", "Pending"],
  ["failed", "Ended in an error"],
  ["unknown", "No result on record"],
] as const;

const local = (iso: string): string => moment(`${Date.parse(iso)}000000`);

export function hasLiveState({ run }: Report): boolean {
  return isUnfinished(run.status) || run.status === "lost" || run.status === "handed-off";
}

export function StateView(): ReactNode {
  const { report } = useRun();
  return (
    <Loaded query={useRunState(report)} what="the run's state">
      {(state) => (
        <Sheet name="Live state of the run" answer={answerOf(state)} note={`As of ${local(state.at)}.`}>
          <Facts state={state} />
          <p className="muted">
            Goals, waits, decisions owed, budgets, leases and effects appear here when the run records them.
          </p>
        </Sheet>
      )}
    </Loaded>
  );
}

function answerOf({ status, waits, inProgress }: RunState): string {
  if (status === "lost") return "The run has fallen silent. Check whether its process is alive";
  const awaited = [...new Set(waits.map((wait) => AWAITED[wait.for]))];
  if (awaited.length > 0) return `The run is waiting for ${awaited.join(", and for ")}`;
  if (inProgress.length > 0) return `The run is at work on ${plural(inProgress.length, "step")}`;
  return `${sentenceCase(status)}, with no wait on record`;
}

function Facts({ state }: { state: RunState }): ReactNode {
  const { goals, waits, inProgress, nextWakeUp, budget, leases, effects } = state;
  const { report, totals } = useRun();
  return (
    <div className="card run-state">
      <Fact title="Last step">
        {report.events
          .filter(({ step }) => step === totals.steps)
          .map(({ id, start }) => (
            <p key={id}>
              <EventLink id={id} /> started at {moment(start)}.
            </p>
          ))}
      </Fact>
      <Fact title="Goal">
        {goals.map(({ text, event, inferred }) => (
          <p key={text + event}>
            {text} {inferred && <Known as="inferred" />} {event && <EventLink id={event} />}
          </p>
        ))}
      </Fact>
      <Fact title="Decisions owed">
        {waits
          .filter((wait) => wait.for === "human")
          .map(({ event, by }) => (
            <p key={event}>
              <EventLink id={event} /> is for {by ?? "a person"} to decide.
            </p>
          ))}
      </Fact>
      <Fact title="Waiting for">
        {waits.map(({ event, for: awaited, until }) => (
          <p key={event}>
            <EventLink id={event} /> waits for {AWAITED[awaited]}
            {until && `, until ${local(until)}`}.
          </p>
        ))}
      </Fact>
      <Fact title="Next wake-up">
        {(nextWakeUp ? [nextWakeUp] : []).map(({ at, inMs }) => (
          <p key={at}>
            {inMs < 0 && <Badge tone="warn">Overdue</Badge>} {local(at)},{" "}
            {inMs < 0 ? `${lasting(-inMs)} ago` : `in ${lasting(inMs)}`}
          </p>
        ))}
      </Fact>
      <Fact title="At work on">{inProgress.length > 0 ? [<EventLinks key="steps" ids={inProgress} />] : []}</Fact>
      <Fact title="Budget used">
        {budget.map(({ unit, used, limit }) => (
          <p key={unit} className="row wrap">
            {decimal(used) ?? "No recorded use"}{" "}
            {limit === null ? `${unit}, with no limit` : `of ${decimal(limit)} ${unit}`}
            {used !== null && limit !== null && <progress aria-label={`Use of ${unit}`} value={used} max={limit} />}
            {used !== null && limit !== null && used > limit && <Badge tone="bad">Over</Badge>}
          </p>
        ))}
      </Fact>
      <Fact title="Leases">
        {leases.map(({ id, event, state, scopes, leftMs }) => (
          <p key={id}>
            <Badge tone={LEASE_TONES[state]}>{sentenceCase(state)}</Badge> <EventLink id={event} />{" "}
            <code>{scopes.join(", ")}</code>
            {state === "live" && (leftMs === undefined ? ", with no expiry" : `, ${lasting(leftMs)} left`)}
          </p>
        ))}
      </Fact>
      <Fact title="Effects">
        {EFFECTS.filter(([kind]) => effects[kind].length > 0).map(([kind, label]) => (
          <p key={kind}>
            {label} ({effects[kind].length}): <EventLinks ids={effects[kind]} />
          </p>
        ))}
      </Fact>
    </div>
  );
}

function Fact({ title, children }: { title: string; children: ReactNode[] }): ReactNode {
  const [shown, more] = useFirstFew(children, 20);
  if (shown.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <div className="state-lines">
        {shown}
        {more && <p>{more}</p>}
      </div>
    </section>
  );
}
