import { type CohortKey, type Cohorts, capitalized, plural } from "@headwater/model";
import { type ReactNode, useEffect } from "react";
import { navigate } from "wouter/use-browser-location";
import { FilterForm } from "../across/filter-form.tsx";
import { Screen } from "../across/screen.tsx";
import { useAcross } from "../api/across.ts";
import { Empty, Loaded } from "../parts/states.tsx";
import { type Filters, useFilters } from "../url/filters.ts";
import { oneOf } from "../url/search.ts";
import { ComparisonReport } from "./comparison-report.tsx";

const KEYS: CohortKey[] = ["version", "model", "service", "agent"];
const FIELDS = ["since", "until", "service", "agent"] as const;

export function ComparePage(): ReactNode {
  const filters = useFilters("/compare", [...FIELDS, "by", "a", "b"]);
  const { by, a, b, ...scope } = filters.values;
  const query = useAcross("cohorts", scope);
  return (
    <Screen title="Cohorts">
      <FilterForm filters={filters} fields={FIELDS} />
      <Loaded query={query} what="the cohorts">
        {(cohorts) => <Chosen cohorts={cohorts} filters={filters} />}
      </Loaded>
    </Screen>
  );
}

function Chosen({ cohorts, filters }: { cohorts: Cohorts; filters: Filters<"by" | "a" | "b"> }): ReactNode {
  const { values } = filters;
  const by = oneOf(KEYS, values.by ?? null) ?? KEYS.find((key) => cohorts[key].length > 1) ?? KEYS[0];
  const commonestBut = (taken?: string): string | undefined => cohorts[by].find(({ value }) => value !== taken)?.value;
  const a = values.a ?? commonestBut(values.b);
  const chosen = { by, a, b: values.b ?? commonestBut(a) };
  const ready = chosen.a && chosen.b && chosen.a !== chosen.b;
  const query = useAcross("compare", ready ? { ...values, ...chosen } : undefined);
  // The defaults shift as runs arrive, and a link must go on comparing the same two.
  const unpinned = ready && !(values.by && values.a && values.b) ? filters.href(chosen) : undefined;
  useEffect(() => {
    if (unpinned) navigate(unpinned, { replace: true });
  }, [unpinned]);
  return (
    <>
      <div className="filter-form">
        <label>
          Compare by
          <select value={by} onChange={({ target }) => navigate(filters.href({ by: target.value, a: "", b: "" }))}>
            {KEYS.map((key) => (
              <option key={key} value={key}>
                {capitalized(key)}
              </option>
            ))}
          </select>
        </label>
        {(["a", "b"] as const).map((side) => (
          <label key={side}>
            Cohort {side.toUpperCase()}
            <select
              value={chosen[side] ?? ""}
              onChange={({ target }) => navigate(filters.href({ ...chosen, [side]: target.value }))}
            >
              {!cohorts[by].some(({ value }) => value === chosen[side]) && <option>{chosen[side]}</option>}
              {cohorts[by].map(({ value, runs }) => (
                <option key={value} value={value}>
                  {value} ({plural(runs, "run")})
                </option>
              ))}
            </select>
          </label>
        ))}
      </div>
      {ready ? (
        <Loaded query={query} what="the comparison">
          {(comparison) => <ComparisonReport comparison={comparison} />}
        </Loaded>
      ) : (
        <Empty title={`A comparison needs two different ${by}s`}>
          Choose two, or record the same tasks with another {by}. Runs are paired by their task label.
        </Empty>
      )}
    </>
  );
}
