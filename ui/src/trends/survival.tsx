import {
  figure,
  type HorizonPart,
  intervalText,
  medianWords,
  outOf,
  percent,
  plural,
  type Survival,
} from "@headwater/model";
import type { ReactNode } from "react";
import { Table } from "../across/screen.tsx";
import { usePart } from "../api/trends.ts";
import { useFirstFew } from "../parts/first-few.tsx";
import { Loaded } from "../parts/states.tsx";
import type { RunFilters } from "../url/run-filters.ts";
import { sentenceCase } from "../words/format.ts";
import { Part, Piece, Unfilled } from "./part.tsx";
import { SurvivalChart } from "./survival-chart.tsx";

const PARTS: [HorizonPart, string][] = [
  ["depth", "Dependency depth"],
  ["validationDistance", "Most steps before a check"],
  ["irreversibleRisk", "Irreversible risk"],
  ["boundaries", "Boundaries crossed"],
];

export function SurvivalPart({ filters }: { filters: RunFilters<"part"> }): ReactNode {
  const query = usePart("survival", filters.search);
  return (
    <Loaded query={query} what="the survival curve">
      {(survival) =>
        survival.errors > 0 || survival.progress || survival.failedWithoutError > 0 ? (
          <Part name="survival" answer={answerOf(survival)} filters={filters}>
            <SurvivalReport survival={survival} />
          </Part>
        ) : (
          <Unfilled name="survival">
            shows how many steps runs last, once one fails or meets an error that it does not recover from.
          </Unfilled>
        )
      }
    </Loaded>
  );
}

function answerOf(survival: Survival): string {
  const { runs, errors, failedWithoutError } = survival;
  return [
    `${figure(errors)} of ${plural(runs, "run")} met an error that was never recovered.`,
    medianWords(survival),
    failedWithoutError > 0 && `Another ${figure(failedWithoutError)} failed with no such error.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function SurvivalReport({ survival }: { survival: Survival }): ReactNode {
  const { errors, failedWithoutError, hazardWindow, success } = survival;
  const hazards = survival.hazards.filter(({ after }) => errors > 0 && after.denominator > 0);
  const [points, more] = useFirstFew(survival.curve, 50);
  return (
    <>
      {failedWithoutError > 0 && (
        <p className="notice" data-tone="warn">
          The curve does not see the {plural(failedWithoutError, "run")} that failed with no such error, so it
          overstates success.
        </p>
      )}
      <Piece
        title="The chance of getting this far with no unrecovered error"
        note="Each point rests only on the runs that got that far, so the end of the curve is the least sure."
      >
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
      </Piece>
      {hazards.length > 0 && (
        <Piece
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
        </Piece>
      )}
      <div className="screen-columns">
        {PARTS.filter(([part]) => success[part].length > 1).map(([part, name]) => (
          <Piece key={part} title={`Passes by ${name.toLowerCase()}`}>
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
          </Piece>
        ))}
      </div>
    </>
  );
}
