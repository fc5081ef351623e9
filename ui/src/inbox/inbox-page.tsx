import "../across/across.css";
import "./inbox.css";
import { capitalized, type IncidentState, incidentTotals, type IncidentList as List, plural } from "@headwater/model";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import { FilterForm } from "../across/filter-form.tsx";
import { useAcross } from "../api/across.ts";
import { useRuns } from "../api/queries.ts";
import { Empty, Loaded } from "../parts/states.tsx";
import { FirstTrace } from "../runs/first-trace.tsx";
import { useFilters } from "../url/filters.ts";
import { oneOf, searchOf } from "../url/search.ts";
import { Checked, JudgeFailure } from "./checked.tsx";
import { IncidentList } from "./incident-list.tsx";
import { FIELDS, type Search, scopeOf } from "./links.ts";

const STATES: IncidentState[] = ["open", "fixed", "dismissed"];
const MOST_LISTED = 100;

export function InboxPage(): ReactNode {
  const filters = useFilters("/", [...FIELDS, "state"]);
  const { state: given = null, ...search } = filters.values;
  const state = oneOf(STATES, given) ?? "open";
  const query = useAcross("incidents", { ...search, state, limit: MOST_LISTED });
  const hasRuns = Boolean(query.data?.runs);
  const coverage = useAcross("reviews", hasRuns ? scopeOf(search) : undefined);
  const isFiltered = Object.keys(search).length > 0;
  const [isFiltering, setFiltering] = useState(false);

  if (query.data?.runs === 0 && !isFiltered) return <EmptyInstall onFirstRun={query.refetch} />;
  return (
    <div className="screen inbox">
      <title>Inbox · Headwater</title>
      <header className="inbox-header">
        <h1>Inbox</h1>
        <nav aria-label="Lists">
          {STATES.map((one) => (
            <Link
              key={one}
              href={filters.href({ state: one === "open" ? undefined : one })}
              aria-current={one === state && "page"}
            >
              {capitalized(one)} <span className="muted">{query.data?.states[one].toLocaleString("en")}</span>
            </Link>
          ))}
        </nav>
        {!isFiltered && (
          <button type="button" className="push" aria-expanded={isFiltering} onClick={() => setFiltering(!isFiltering)}>
            Filter
          </button>
        )}
      </header>
      {(isFiltered || isFiltering) && <FilterForm filters={filters} fields={FIELDS} />}
      <JudgeFailure coverage={coverage.data} />
      <Loaded query={query} what="the inbox">
        {(list) => (
          <div className="inbox-body" data-quiet={list.incidents.length + list.leads.length === 0}>
            <IncidentList
              key={filters.href({})}
              {...{ list, state, search }}
              whenEmpty={<Quiet {...{ list, state, search }} />}
            />
            {hasRuns && (
              <Checked coverage={coverage} note={list.failed + list.flagged > 0 ? incidentTotals(list) : undefined} />
            )}
          </div>
        )}
      </Loaded>
    </div>
  );
}

function Quiet({
  list: { runs, states },
  state,
  search,
}: {
  list: List;
  state: IncidentState;
  search: Search;
}): ReactNode {
  if (runs === 0) return <Empty title="No run matches">Widen the filters.</Empty>;
  if (state !== "open") {
    const deed = state === "fixed" ? "mark as fixed stays here until it comes back" : "dismiss can be found here";
    return <Empty title={`No ${state} incidents`}>An incident that you {deed}.</Empty>;
  }
  const closed = states.fixed + states.dismissed;
  return (
    <Empty title="No open incidents">
      {closed > 0 ? "Every incident in " : "No failure, and no finding that needs attention, was seen in "}
      <Link href={`/runs${searchOf(search)}`}>{plural(runs, "run")}</Link>
      {closed > 0 && " is fixed or dismissed"}. That is only as good as what was checked.
    </Empty>
  );
}

/** The list of runs is cheap to ask for often, so it is what waits for the first one. */
function EmptyInstall({ onFirstRun }: { onFirstRun(): unknown }): ReactNode {
  const hasRuns = Boolean(useRuns({}).data?.total);
  useEffect(() => {
    if (hasRuns) onFirstRun();
  }, [hasRuns, onFirstRun]);
  return (
    <div className="screen">
      <title>Inbox · Headwater</title>
      <h1 className="unseen">Inbox</h1>
      <FirstTrace />
    </div>
  );
}
