import "./trends.css";
import { capitalized, type MeasureName, metricOf, TREND_MEASURES, type Trends, trendGaps } from "@headwater/model";
import type { ReactNode } from "react";
import { Link, Redirect } from "wouter";
import { navigate, useSearch } from "wouter/use-browser-location";
import { FilterForm } from "../across/filter-form.tsx";
import { Screen } from "../across/screen.tsx";
import { useIsAsking, useTrends } from "../api/trends.ts";
import { Empty, Loaded } from "../parts/states.tsx";
import { ActiveFilters, AddFilter } from "../runs/run-filters.tsx";
import { type RunFilters, useRunFilters } from "../url/run-filters.ts";
import { oneOf } from "../url/search.ts";
import { CohortsPart } from "./cohorts.tsx";
import { OverTime } from "./over-time.tsx";
import type { PartName } from "./part.tsx";
import { ScorecardPart } from "./scorecard.tsx";
import { SurvivalPart } from "./survival.tsx";

const OWN = ["measure", "split", "interval", "limit", "part", "by", "a", "b"] as const;
const TIMES = ["since", "until"] as const;
const RANGES = { "24h": "24 hours", "7d": "7 days", "30d": "30 days" };
const SPLITS = ["agent", "service", "model", "tool", "user", "version"];
const INTERVALS = ["minute", "hour", "day", "week"];
const MEASURES = Object.keys(TREND_MEASURES) as MeasureName[];
const FIRST_CHOICES = ["cost", "tokens", "p95"] as const;

export function TrendsPage(): ReactNode {
  const filters = useRunFilters("/trends", OWN);
  const { split, interval, limit, since, until } = filters.values;
  const chosen = oneOf(MEASURES, filters.values.measure ?? null);
  const query = useTrends({
    ...filters.search,
    by: split,
    metric: split && chosen && metricOf(chosen),
    interval,
    limit,
  });
  const isAsking = useIsAsking();
  const controls = (
    <div className="row wrap">
      <Choice label="Split by" name="split" none="Nothing" values={SPLITS} filters={filters} />
      <Choice label="Interval" name="interval" none="Automatic" values={INTERVALS} filters={filters} />
    </div>
  );

  function found(trends: Trends): ReactNode {
    if (trends.all.total.runs === 0) {
      return filters.isNarrowed ? (
        <Empty title="No run matches">
          {trendGaps(trends).join(" ")} <Link href="/trends">Clear the filters</Link>
        </Empty>
      ) : (
        <Empty title="No runs yet">
          Cost, tokens, latency, errors and findings appear here once you <Link href="/runs">add runs</Link>.
        </Empty>
      );
    }
    const usual = FIRST_CHOICES.find((name) => TREND_MEASURES[name].of(trends.all.total) !== null) ?? "runs";
    return (
      <div className="trends" aria-busy={query.isPlaceholderData}>
        <OverTime trends={trends} name={chosen ?? usual} filters={filters}>
          {controls}
        </OverTime>
        <div className="trend-parts" aria-busy={isAsking}>
          <CohortsPart filters={filters} />
          <SurvivalPart filters={filters} />
          <ScorecardPart filters={filters} />
        </div>
      </div>
    );
  }

  return (
    <Screen title="Trends">
      <div className="trend-filters">
        <nav className="row" aria-label="Ranges">
          {[...Object.entries(RANGES), [undefined, "All time"]].map(([age, label]) => (
            <Link
              key={label}
              className="run-chip"
              data-tone={since === age && !until ? "info" : "plain"}
              aria-current={since === age && !until}
              href={filters.href({ since: age, until: undefined })}
            >
              {label}
            </Link>
          ))}
        </nav>
        <FilterForm filters={filters} fields={TIMES} />
        <AddFilter filters={filters} />
      </div>
      <ActiveFilters filters={filters} but={[...TIMES]} />
      {/* An interval that is too short for the range must stay within reach. */}
      {query.error && !query.data && controls}
      <Loaded query={query} what="the trends">
        {found}
      </Loaded>
    </Screen>
  );
}

interface ChoiceProps {
  label: string;
  name: "split" | "interval";
  none: string;
  values: string[];
  filters: RunFilters<"split" | "interval">;
}

function Choice({ label, name, none, values, filters }: ChoiceProps): ReactNode {
  return (
    <label className="trend-choice">
      <span className="muted">{label}</span>
      <select
        value={filters.values[name] ?? ""}
        onChange={({ target }) => navigate(filters.href({ [name]: target.value }))}
      >
        <option value="">{none}</option>
        {values.map((value) => (
          <option key={value} value={value}>
            {capitalized(value)}
          </option>
        ))}
      </select>
    </label>
  );
}

/** For the address that a part had as a page of its own. */
export function MovedToTrends({ part }: { part: PartName }): ReactNode {
  const search = new URLSearchParams(useSearch());
  search.set("part", part);
  return <Redirect to={`/trends?${search}`} replace />;
}
