import { capitalized, type Facets, type Tally } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { FilterForm } from "../across/filter-form.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import type { Filters } from "../url/filters.ts";
import { shownRange } from "../url/time-range.ts";
import { RUN_STATUS_TONES } from "../words/runs.ts";

const FACETS = ["service", "agent", "tool", "finding", "task"] as const;
const TYPED = ["since", "until", "resource"] as const;
const NARROWING = [...FACETS, ...TYPED, "incident"] as const;
export const RUN_FILTERS = [...NARROWING, "text", "status", "attention", "lowScore", "cursor"] as const;
type RunFilters = Filters<(typeof RUN_FILTERS)[number]>;

const WATCHED = ["running", "waiting", "lost", "failed"] as const;
/** These want watching too, but are too rare to show as zeros. */
const WATCHED_IF_ANY = ["suspended", "blocked", "compensating"] as const;

export function Glance({ statuses, filters }: { statuses: Tally; filters: RunFilters }): ReactNode {
  const runsThatAre = (status: string): number => statuses.find(({ value }) => value === status)?.runs ?? 0;
  return (
    <nav className="row wrap" aria-label="At a glance">
      {[...WATCHED, ...WATCHED_IF_ANY.filter(runsThatAre)].map((status) => (
        <Link
          key={status}
          className="run-chip"
          data-tone={runsThatAre(status) > 0 ? RUN_STATUS_TONES[status] : "plain"}
          aria-current={filters.values.status === status}
          href={filters.href({ status: filters.values.status === status ? undefined : status })}
        >
          {runsThatAre(status).toLocaleString("en")} {status}
        </Link>
      ))}
    </nav>
  );
}

export function ActiveFilters({ filters }: { filters: RunFilters }): ReactNode {
  const active = NARROWING.filter((name) => filters.values[name]);
  if (active.length === 0) return null;
  const shown = { ...filters.values, ...shownRange(filters.values) };
  return (
    <nav className="row wrap" aria-label="Filters in use">
      {active.map((name) => (
        <Link key={name} className="run-chip" data-tone="info" href={filters.href({ [name]: undefined })}>
          <span className="unseen">Remove </span>
          {capitalized(name)}: {shown[name]} <span aria-hidden>×</span>
        </Link>
      ))}
    </nav>
  );
}

interface PanelProps {
  facets?: Facets["facets"];
  error: Error | null;
  filters: RunFilters;
  children: ReactNode;
}

export function FacetPanel({ facets, error, filters, children }: PanelProps): ReactNode {
  return (
    <aside className="run-facets" aria-label="Facets">
      <FilterForm filters={filters} fields={TYPED} />
      {children}
      {error && (
        <p className="notice" data-tone="warn" role="alert">
          {facets ? "The counts may be out of date." : "Could not count the runs."} {error.message}
        </p>
      )}
      {facets && FACETS.map((name) => <FacetValues key={name} name={name} tally={facets[name]} filters={filters} />)}
    </aside>
  );
}

function FacetValues(props: { name: (typeof FACETS)[number]; tally: Tally; filters: RunFilters }): ReactNode {
  const { name, tally, filters } = props;
  const [shown, more] = useFirstFew(tally, 5, name);
  if (tally.length === 0) return null;
  const chosen = filters.values[name];
  return (
    <section aria-label={capitalized(name)}>
      <h2>{capitalized(name)}</h2>
      {shown.map(({ value, runs }) => (
        <Link
          key={value}
          className="row"
          title={value}
          aria-current={value === chosen}
          href={filters.href({ [name]: value === chosen ? undefined : value })}
        >
          <span className="clip">{value}</span> <span className="push figure muted">{runs.toLocaleString("en")}</span>
        </Link>
      ))}
      {more}
    </section>
  );
}
