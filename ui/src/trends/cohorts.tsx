import { type CohortKey, type Cohorts, capitalized, plural } from "@headwater/model";
import { type ReactNode, useEffect } from "react";
import { navigate } from "wouter/use-browser-location";
import { usePart } from "../api/trends.ts";
import { Loaded } from "../parts/states.tsx";
import type { RunFilters } from "../url/run-filters.ts";
import { oneOf } from "../url/search.ts";
import { ComparisonReport } from "./comparison-report.tsx";
import { Part, Unfilled } from "./part.tsx";

const KEYS: CohortKey[] = ["version", "model", "service", "agent"];
/** The page lists them a few at a time, and says how many more there are. */
const MOST_TASKS = 2000;

type Filters = RunFilters<"part" | "by" | "a" | "b">;

export function CohortsPart({ filters }: { filters: Filters }): ReactNode {
  const query = usePart("cohorts", filters.search);
  return (
    <Loaded query={query} what="the cohorts">
      {(cohorts) =>
        filters.values.by || KEYS.some((key) => cohorts[key].length > 1) ? (
          <Chosen cohorts={cohorts} filters={filters} />
        ) : (
          <Unfilled name="cohorts">
            appear when runs of two versions, models, services or agents have task labels, so that they can be paired.
          </Unfilled>
        )
      }
    </Loaded>
  );
}

function Chosen({ cohorts, filters }: { cohorts: Cohorts; filters: Filters }): ReactNode {
  const { values } = filters;
  const isOpen = values.part === "cohorts";
  const by = oneOf(KEYS, values.by ?? null) ?? KEYS.find((key) => cohorts[key].length > 1) ?? KEYS[0];
  const commonestBut = (taken?: string): string | undefined => cohorts[by].find(({ value }) => value !== taken)?.value;
  const first = values.a ?? commonestBut(values.b);
  const pair = [first, values.b ?? commonestBut(first)];
  // Left to itself, the earlier version is the baseline.
  if (by === "version" && !values.a && !values.b)
    pair.sort((x = "", y = "") => x.localeCompare(y, "en", { numeric: true }));
  const chosen = { by, a: pair[0], b: pair[1] };
  const ready = chosen.a && chosen.b && chosen.a !== chosen.b;
  const query = usePart("compare", ready ? { ...filters.search, ...chosen, limit: MOST_TASKS } : undefined);
  // The defaults shift as runs arrive, and a link must go on comparing the same two.
  const unpinned = isOpen && ready && !(values.by && values.a && values.b) ? filters.href(chosen) : undefined;
  useEffect(() => {
    if (unpinned) navigate(unpinned, { replace: true });
  }, [unpinned]);
  const answer = ready
    ? (query.data?.summary ?? query.error?.message ?? "Comparing…")
    : `A comparison needs two different ${by}s, with runs of the same tasks.`;
  return (
    <Part name="cohorts" answer={answer} filters={filters}>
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
              {!cohorts[by].some(({ value }) => value === chosen[side]) && (
                <option value={chosen[side] ?? ""}>{chosen[side]}</option>
              )}
              {cohorts[by].map(({ value, runs }) => (
                <option key={value} value={value}>
                  {value} ({plural(runs, "run")})
                </option>
              ))}
            </select>
          </label>
        ))}
      </div>
      {ready && query.data && <ComparisonReport comparison={query.data} />}
    </Part>
  );
}
