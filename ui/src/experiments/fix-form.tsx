import { capitalized, type ExperimentFix, type PlannedExperiment } from "@headwater/model";
import { type ReactNode, useState } from "react";
import { Loaded } from "../parts/states.tsx";
import { useRun } from "../run/run-context.ts";
import { usePlan } from "./api.ts";
import { type Offer, Plan, Unreplayable } from "./plan.tsx";

export function FixForm({ event, ...offer }: Offer & { event: string }): ReactNode {
  const { run } = useRun().report;
  return (
    <Loaded query={usePlan(run, { event })} what="the recorded prompt">
      {(plan) => (plan.replayable ? <Fields plan={plan} {...offer} /> : <Unreplayable gaps={plan.gaps} />)}
    </Loaded>
  );
}

function Fields({ plan, ...offer }: Offer & { plan: PlannedExperiment }): ReactNode {
  // A text area gives every line's end as \n.
  const recorded = (plan.system ?? "").replace(/\r\n?/g, "\n");
  const [draft, setDraft] = useState({ system: recorded, model: "", source: "", output: "" });
  const [priced, setPriced] = useState<typeof draft>();
  const field = (name: keyof typeof draft) => ({
    value: draft[name],
    onChange: ({ target }: { target: { value: string } }) => setDraft({ ...draft, [name]: target.value }),
  });
  const fix: ExperimentFix = {
    system: draft.system === recorded ? undefined : draft.system,
    model: draft.model || undefined,
    results: draft.source ? [{ event: draft.source, output: draft.output }] : undefined,
  };
  const otherModels = offer.terms?.otherModels ?? [];
  return (
    <div className="plan">
      <label>
        System prompt <textarea rows={5} {...field("system")} />
      </label>
      {otherModels.length > 0 && (
        <label>
          Model
          <select {...field("model")}>
            <option value="">{plan.model}</option>
            {otherModels.map((model) => (
              <option key={model}>{model}</option>
            ))}
          </select>
        </label>
      )}
      {plan.results.length > 0 && (
        <label>
          Correct a result
          <select {...field("source")}>
            <option value="">None</option>
            {plan.results.map(({ event, name }) => (
              <option key={event} value={event}>
                {capitalized(name)}
              </option>
            ))}
          </select>
        </label>
      )}
      {draft.source && (
        <label>
          What the tool should have returned <textarea rows={4} {...field("output")} />
        </label>
      )}
      {priced === draft ? (
        <Plan asked={{ event: plan.event, fix }} {...offer} />
      ) : (
        <p>
          <button
            type="button"
            disabled={Object.values(fix).every((part) => part === undefined)}
            onClick={() => setPriced(draft)}
          >
            Show the expected cost
          </button>
        </p>
      )}
    </div>
  );
}
