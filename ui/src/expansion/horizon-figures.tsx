import { type Horizon, lasting, percent, plural } from "@headwater/model";
import type { ReactNode } from "react";
import { Measure } from "../parts/sheet.tsx";
import { EventLink } from "../run/event-link.tsx";
import { decimal, sentenceCase } from "../words/format.ts";

export function HorizonFigures({ horizon }: { horizon: Horizon }): ReactNode {
  const { validationDistance: checks, recoveryCost: cost, boundaries, blastRadius, unmeasured } = horizon;
  return (
    <section aria-label="Horizon">
      <h3>Horizon: how hard the run was</h3>
      <dl className="measures">
        <Measure name="Depth" means="The longest chain of dependencies">
          {horizon.depth.toLocaleString("en")}
        </Measure>
        <Measure
          name="From an action to its check"
          means={
            checks && `The median. At most ${checks.steps.max}; ${checks.covered} of ${checks.actions} were checked`
          }
          lacking={unmeasured.validationDistance}
        >
          {checks && plural(checks.steps.median, "step")}
        </Measure>
        <Measure name="State to hold" means="The most values in use at once">
          {horizon.stateSize.toLocaleString("en")}
        </Measure>
        <Measure name="Irreversible risk" means="1 for each effect that is not known to be undoable, ½ if partly">
          {horizon.irreversibleRisk.toLocaleString("en")}
        </Measure>
        <Measure name="Boundaries" means="New processes, compactions, resumes and handoffs">
          {boundaries.total}
        </Measure>
        <Measure
          name={cost?.of === "failure" ? "Cost to recover from the failure" : "Cost to recover, at worst"}
          means={
            cost &&
            `The sum of ${plural(cost.detect, "step")} to detect it, ${plural(cost.rollBack, "effect")} to roll back, ${plural(cost.replay, "step")} to replay and ${plural(cost.externalEffects, "lasting effect")}`
          }
          lacking={unmeasured.recoveryCost}
        >
          {cost ? cost.total.toLocaleString("en") : null}
        </Measure>
      </dl>
      <details>
        <summary>More figures</summary>
        <RarerFigures horizon={horizon} />
      </details>
      {blastRadius.widest.length > 0 && (
        <>
          <h3 className="widest">Most depended on</h3>
          <ul className="entries">
            {blastRadius.widest.map(({ event, descendants }) => (
              <li key={event} className="row">
                <EventLink id={event} />
                <span className="push figure">
                  {!blastRadius.exact && "about "}
                  {plural(descendants, "step")}
                </span>
              </li>
            ))}
          </ul>
        </>
      )}
      <p className="muted">A dependency that left no trace makes a run look shallower than it was.</p>
    </section>
  );
}

function RarerFigures({ horizon }: { horizon: Horizon }): ReactNode {
  const { time, causalHorizonMs, score, unmeasured } = horizon;
  return (
    <dl className="measures">
      <Measure name="Reach">{sentenceCase(horizon.tier)}</Measure>
      <Measure
        name="Time at work"
        means={time && `Also ${lasting(time.interactionMs)} with a person, and ${lasting(time.waitingMs)} waiting`}
        lacking={unmeasured.time}
      >
        {time && lasting(time.executionMs)}
      </Measure>
      <Measure name="Longest time to an outcome" lacking={unmeasured.causalHorizonMs}>
        {causalHorizonMs === null ? null : lasting(causalHorizonMs)}
      </Measure>
      <Measure name="Agreement of declared and inferred edges" lacking={unmeasured.edgeAgreement}>
        {percent(horizon.edgeAgreement)}
      </Measure>
      <Measure
        name="Score, H*"
        means={
          score &&
          `From depth ${score.depth}, distance ${score.validationDistance} and blast ${score.blastBeforeCaught}`
        }
        lacking={unmeasured.score}
      >
        {decimal(score?.value ?? null)}
      </Measure>
    </dl>
  );
}
