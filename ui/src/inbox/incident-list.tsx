import { type Incident, type IncidentState, type IncidentList as List, plural } from "@headwater/model";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import { recall, remember } from "../url/visit.ts";
import { IncidentCard } from "./incident-card.tsx";
import { incidentHref, type Search } from "./links.ts";
import { keysFor, TriageBar, type Triaging, useTriaging } from "./triage.tsx";
import { useKeys } from "./use-keys.ts";

interface Props {
  list: List;
  state: IncidentState;
  search: Search;
  /** Shown in place of an empty list. */
  whenEmpty: ReactNode;
}

const rowId = (id: string): string => `incident-${id}`;
const linkOf = (id: string): HTMLElement | null => document.querySelector(`#${rowId(id)} a`);

export function IncidentList({ list, state, search, whenEmpty }: Props): ReactNode {
  const { incidents, leads, omitted } = list;
  const all = [...incidents, ...leads];
  // By id, so that a key never falls on another incident because the list was refreshed.
  const [selectedId, setSelectedId] = useState(() => (all[recall("incident") ?? 0] ?? all[0])?.id);
  const at = all.findIndex(({ id }) => id === selectedId);
  // Enter opens whatever has the focus.
  useEffect(() => {
    if (document.activeElement === document.body) linkOf(selectedId)?.focus({ preventScroll: true });
  }, [at]);
  useEffect(() => {
    if (at >= 0) remember("incident", at);
  }, [at]);

  function select(id: string | undefined): void {
    if (id === undefined) return;
    setSelectedId(id);
    linkOf(id)?.focus({ preventScroll: true });
    document.getElementById(rowId(id))?.scrollIntoView({ block: "nearest" });
  }

  const saving = useTriaging(select);
  const triaging: Triaging = {
    ...saving,
    act(incident, action) {
      saving.act(incident, action);
      const from = all.indexOf(incident);
      select((all[from + 1] ?? (action === "confirm" ? incident : all[from - 1]))?.id);
    },
  };
  const move = (by: number) => (): void => select(all[at < 0 ? 0 : at + by]?.id);
  useKeys({ ...keysFor(all[at], search, triaging), j: move(1), k: move(-1) }, ["j", "k"]);

  const rows = (label: string, group: Incident[]): ReactNode =>
    group.length > 0 && (
      <ul className="incident-list card" aria-label={label}>
        {group.map((incident) => (
          <li
            key={incident.id}
            id={rowId(incident.id)}
            aria-current={incident.id === selectedId}
            onFocus={() => setSelectedId(incident.id)}
            onPointerDown={() => setSelectedId(incident.id)}
          >
            <IncidentCard
              {...{ incident, search, triaging }}
              heading={
                <h2>
                  <Link href={incidentHref(incident, search)}>{incident.title}</Link>
                </h2>
              }
            />
          </li>
        ))}
      </ul>
    );

  return (
    <div className="inbox-lists">
      {all.length === 0 && whenEmpty}
      {rows("Incidents", incidents)}
      {leads.length > 0 && (
        <p className="muted">
          <strong>Failed with no clear cause.</strong> What these runs share is only a place to look.
        </p>
      )}
      {rows("Leads", leads)}
      {omitted > 0 && <p className="muted">{plural(omitted, "lesser incident")} left out. Filter to see them.</p>}
      <TriageBar triaging={triaging} status={all.length > 0 ? state : undefined} isList />
    </div>
  );
}
