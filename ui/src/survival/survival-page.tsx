import "./survival.css";
import { figure, type HorizonPart, intervalText, outOf, percent, plural, type Survival } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { COHORT_FILTERS, FilterForm } from "../across/filter-form.tsx";
import { Screen, Section, Table } from "../across/screen.tsx";
import { useAcross } from "../api/across.ts";
import { useFirstFew } from "../parts/first-few.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { useFilters } from "../url/filters.ts";
import { sentenceCase } from "../words/format.ts";
import { SurvivalChart } from "./survival-chart.tsx";

const PARTS: [HorizonPart, string][] = [
  ["depth", "Dependency depth"],
  ["validationDistance", "Most steps before a check"],
  ["irreversibleRisk", "Irreversible risk"],
  ["boundaries", "Boundaries crossed"],
];

export function SurvivalPage(): ReactNode {
  const filters = useFilters("/survival", COHORT_FILTERS);
  const query = useAcross("survival", filters.values);
  return (
    <Screen title="Survival">
      <FilterForm filters={filters} fields={COHORT_FILTERS} />
      <Loaded query={query} what="the curve">
        {(survival) =>
          survival.runs > 0 ? (
            <SurvivalReport survival={survival} />
          ) : (
            <Empty title="No run matches">
              Widen the filters, or <Link href="/runs">add runs</Link>.
            </Empty>
          )
        }
      </Loaded>
    </Screen>
  );
}

function SurvivalReport({ survival }: { survival: Survival }): ReactNode {
  const { runs, errors, failedWithoutError, medianSteps, hazards, hazardWindow, success } = survival;
  const median = survival.curve.find(({ step }) => step === medianSteps);
  const [points, more] = useFirstFew(survival.curve, 50);
  return (
    <>
      <p className="screen-answer">
        {figure(errors)} of {plural(runs, "run")} met an error that was never recovered.{" "}
        {median
          ? `The curve falls to a half or less at step ${median.step}, which ${plural(median.atRisk, "run")} reached with no such error.`
          : "The curve stays above a half."}
      </p>
      {failedWithoutError > 0 && (
        <p className="notice" data-tone="warn">
          {plural(failedWithoutError, "more run")} failed with no such error. The curve does not see that, so it
          overstates success.
        </p>
      )}
      <Section title="The chance of getting this far with no unrecovered error">
        <SurvivalChart survival={survival} />
        <details>
          <summary>The curve as a table</summary>
          <Table columns={["#Step", "#Got this far", "#Met an error", "#Ended without", "#Survival", "#95% interval"]}>
            {points.map(({ step, atRisk, errors, censored, survival, interval }) => (
              <tr key={step} className="figure">
                <td>{step}</td>
                <td>{atRisk}</td>
                <td>{errors}</td>
                <td>{censored}</td>
                <td>{percent(survival)}</td>
                <td>{intervalText(interval, percent)}</td>
              </tr>
            ))}
          </Table>
          {more}
        </details>
      </Section>
      <Section
        title="When errors come"
        note="First errors, of the steps at risk. This shows what goes with failure, and not what causes it."
      >
        <Table columns={["After a", `#In the next ${hazardWindow} steps`, "#At other steps", "#Times as often"]}>
          {hazards.map(({ trigger, after, elsewhere, ratio }) => (
            <tr key={trigger}>
              <th scope="row">{sentenceCase(trigger)}</th>
              <td className="figure">{outOf(after)}</td>
              <td className="figure">{outOf(elsewhere)}</td>
              <td className="figure">{ratio === null ? "cannot tell" : figure(ratio)}</td>
            </tr>
          ))}
        </Table>
      </Section>
      <div className="screen-columns">
        {PARTS.filter(([part]) => success[part].length > 0).map(([part, name]) => (
          <Section key={part} title={`Passes by ${name.toLowerCase()}`}>
            <Table columns={[name, "#Passed", "#Share", "#95% interval"]}>
              {success[part].map((bucket) => (
                <tr key={bucket.upTo}>
                  <th scope="row">
                    {bucket.above === null ? bucket.upTo : `Over ${bucket.above}, up to ${bucket.upTo}`}
                  </th>
                  <td className="figure">{outOf(bucket)}</td>
                  <td className="figure">{bucket.value !== null && percent(bucket.value)}</td>
                  <td className="figure">{intervalText(bucket.interval, percent)}</td>
                </tr>
              ))}
            </Table>
          </Section>
        ))}
      </div>
    </>
  );
}
