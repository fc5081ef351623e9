import "../across/across.css";
import "./runs.css";
import { type RunPage, unsearchedWords } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { Pager } from "../across/pager.tsx";
import { useFacets, useRuns } from "../api/queries.ts";
import { SearchBox } from "../parts/search-box.tsx";
import { Searching } from "../parts/searching.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { useRunFilters } from "../url/run-filters.ts";
import { oneOf, searchOf } from "../url/search.ts";
import { sentenceCase } from "../words/format.ts";
import { RUN_STATUSES } from "../words/runs.ts";
import { FacetPanel, Glance } from "./facets.tsx";
import { FirstTrace } from "./first-trace.tsx";
import { ActiveFilters } from "./run-filters.tsx";
import { RunList } from "./run-list.tsx";
import { TimeBrush } from "./time-brush.tsx";

const SWITCHES = [
  ["attention", "Needs attention"],
  ["lowScore", "Low score"],
] as const;

const OWN = ["sort", "cursor"] as const;
const SORTS = ["cost", "duration", "tokens"] as const;
const ORDERS = { cost: "highest cost first", duration: "longest first", tokens: "most tokens first" };

export function RunsPage(): ReactNode {
  const filters = useRunFilters("/runs", OWN);
  const { search } = filters;
  const { cursor } = filters.values;
  const sort = oneOf(SORTS, filters.values.sort ?? null);
  const runs = useRuns({ ...search, sort, cursor });
  const unsearched = unsearchedWords(runs.data?.unsearchedRuns ?? 0);
  // The server may answer in turn, so the list goes first. What was too much for it to count waits to be asked for.
  const isUncounted = runs.data?.totalIsLowerBound === true;
  const counts = useFacets(search, runs.isSuccess && !runs.isPlaceholderData && !isUncounted);
  const facets = isUncounted && counts.isPlaceholderData ? undefined : counts.data;

  const emptyInstall = runs.data?.total === 0 && !runs.isPlaceholderData && !filters.isNarrowed;

  function list(page: RunPage): ReactNode {
    if (page.runs.length > 0) {
      return (
        <>
          {facets && <TimeBrush buckets={facets.histogram} onChoose={(range) => navigate(filters.href(range))} />}
          <RunList key={filters.href({ cursor })} runs={page.runs} />
          <Pager filters={filters} page={page} shown={page.runs.length} noun="run" order={sort && ORDERS[sort]} />
        </>
      );
    }
    if (runs.isPlaceholderData) return null;
    return (
      <Empty title="No run matches">
        <Link href="/runs">Clear the filters</Link>
      </Empty>
    );
  }

  return (
    <div className="runs-page">
      <title>Runs · Headwater</title>
      <header className="row wrap">
        <h1>Runs</h1>
        <SearchBox
          label="Search names, messages and results"
          value={search.text}
          onChange={(text, replace) => navigate(filters.href({ text }), { replace })}
        />
        <select
          aria-label="Status"
          value={search.status ?? ""}
          onChange={({ target }) => navigate(filters.href({ status: target.value }))}
        >
          <option value="">Any status</option>
          {RUN_STATUSES.map((status) => (
            <option key={status} value={status}>
              {sentenceCase(status)}
            </option>
          ))}
        </select>
        <select
          aria-label="Sort"
          value={sort ?? ""}
          onChange={({ target }) => navigate(filters.href({ sort: target.value }))}
        >
          <option value="">Newest first</option>
          {SORTS.map((name) => (
            <option key={name} value={name}>
              {sentenceCase(ORDERS[name])}
            </option>
          ))}
        </select>
        {SWITCHES.map(([name, label]) => (
          <label key={name} className="row">
            <input
              type="checkbox"
              checked={search[name] === "true"}
              onChange={({ target }) => navigate(filters.href({ [name]: target.checked ? "true" : undefined }))}
            />
            {label}
          </label>
        ))}
        {facets && !emptyInstall && <Glance statuses={facets.facets.status} filters={filters} />}
      </header>

      {emptyInstall && !runs.error ? (
        <FirstTrace />
      ) : (
        <div className="runs-body">
          <div className="runs-found">
            <ActiveFilters filters={filters} but={["text", "status", "attention", "lowScore"]} />
            {unsearched && (
              <p className="notice" data-tone="warn">
                {unsearched}
              </p>
            )}
            <Searching query={runs} />
            <Loaded query={runs} what="the runs">
              {list}
            </Loaded>
          </div>
          {/* A fault that the list shares is told there. */}
          <FacetPanel facets={facets?.facets} error={runs.error ? null : counts.error} filters={filters}>
            <Link href={`/trends${searchOf(search)}`}>Trends of these runs</Link>
            {isUncounted && (
              <p className="muted">
                Counting all these runs may take a while.{" "}
                <button type="button" className="link" disabled={counts.isFetching} onClick={() => counts.refetch()}>
                  {counts.isFetching ? "Counting…" : facets ? "Count again" : "Count them"}
                </button>
              </p>
            )}
          </FacetPanel>
        </div>
      )}
    </div>
  );
}
