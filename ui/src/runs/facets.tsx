import { capitalized, type Facets, type Tally } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { FilterForm } from "../across/filter-form.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import type { RunFilters } from "../url/run-filters.ts";
import { RUN_STATUS_TONES } from "../words/runs.ts";
import { AddFilter } from "./run-filters.tsx";

const FACETS = ["service", "agent", "version", "model", "tool", "finding", "user", "task"] as const;
const TIMES = ["since", "until"] as const;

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

interface PanelProps {
  facets?: Facets["facets"];
  error: Error | null;
  filters: RunFilters;
  children: ReactNode;
}

export function FacetPanel({ facets, error, filters, children }: PanelProps): ReactNode {
  return (
    <aside className="run-facets" aria-label="Facets">
      <FilterForm filters={filters} fields={TIMES} />
      <AddFilter filters={filters} />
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
