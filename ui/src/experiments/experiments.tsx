import "./experiments.css";
import { type ExperimentJob, plural, runHandle } from "@headwater/model";
import { type ReactNode, useState } from "react";
import { runPath } from "../api/queries.ts";
import { Downloads } from "../parts/downloads.tsx";
import { useRun } from "../run/run-context.ts";
import { searchOf } from "../url/search.ts";
import { type Asked, isUnlisted, useExperiments, useStart } from "./api.ts";
import { FixForm } from "./fix-form.tsx";
import { Plan } from "./plan.tsx";
import { Result } from "./result.tsx";

const FORMS = { test: "Test this cause", fix: "Try a fix" };
type Form = keyof typeof FORMS;

/** What can be done about one decision, and what has been. `finding` is the rule that its case is named for. */
export function Experiments({ event, finding }: { event: string; finding?: string }): ReactNode {
  const { run } = useRun().report;
  const [form, setForm] = useState<Form>();
  const starting = useStart(run);
  const { data, error } = useExperiments(run, starting.data?.id);
  const jobs = data?.jobs.filter((job) => job.event === event) ?? [];
  const results = data?.experiments.filter(({ result }) => [result.event, result.decidedBy].includes(event)) ?? [];
  const open = (chosen: Form): void => {
    if (starting.isError) starting.reset();
    setForm(form === chosen ? undefined : chosen);
  };
  const offer = {
    terms: data?.replay ?? null,
    isStarting: starting.isPending,
    onStart: (asked: Asked) => starting.mutate(asked, { onSuccess: () => setForm(undefined) }),
  };
  const failure = (starting.error ?? error)?.message ?? jobs.at(-1)?.error;
  return (
    <section className="experiments" aria-label="Experiments">
      <div className="row wrap">
        {(Object.keys(FORMS) as Form[]).map((name) => (
          <button key={name} type="button" aria-expanded={form === name} onClick={() => open(name)}>
            {FORMS[name]}
          </button>
        ))}
        <Downloads
          files={[
            {
              label: "Save as a case",
              path: `${runPath(runHandle(run))}/case${searchOf({ event, finding })}`,
              fileName: `${[finding ?? "case", event].join("-").replace(/[^\w-]+/g, "-")}.yaml`,
            },
          ]}
        />
      </div>
      {data && form === "test" && <Plan asked={{ event }} {...offer} />}
      {data && form === "fix" && <FixForm event={event} {...offer} />}
      {failure && (
        <p className="notice" data-tone="bad" role="alert">
          {failure}
        </p>
      )}
      {jobs.map((job) => job.state === "running" && <Progress key={job.id} job={job} />)}
      {data && isUnlisted(data, starting.data?.id) && (
        <p className="muted" role="status">
          Waiting to hear of the experiment. If the server has crashed since, start it again.
        </p>
      )}
      {results.toReversed().map((stored) => (
        <Result key={stored.id} stored={stored} />
      ))}
      {data && data.erased > 0 && <p className="muted">Erased from this run: {plural(data.erased, "experiment")}.</p>}
    </section>
  );
}

function Progress({ job: { calls, expectedCalls } }: { job: ExperimentJob }): ReactNode {
  return (
    <p role="status">
      <progress aria-label="Model calls" value={calls} max={Math.max(expectedCalls, calls + 1)} /> Model call {calls} of
      about {expectedCalls}. You can leave this page: the result is kept with the run.
    </p>
  );
}
