import "./incidents.css";
import { coverageWords, type Incident, type IncidentList, incidentTotals, plural, recordWords } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { FilterForm } from "../across/filter-form.tsx";
import { Screen, Section, Table } from "../across/screen.tsx";
import { useAcross } from "../api/across.ts";
import { Badge } from "../parts/badge.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { FirstTrace } from "../runs/first-trace.tsx";
import { useFilters } from "../url/filters.ts";
import { moment } from "../words/format.ts";
import { IncidentDetail } from "./incident-detail.tsx";
import { alikeText, OPINION_LABEL, surfaceText, Trend } from "./incident-parts.tsx";

const FIELDS = ["since", "until", "service", "agent", "task", "tool"] as const;
const MOST_GROUPS = 200;

export function IncidentsPage(): ReactNode {
  const filters = useFilters("/incidents", [...FIELDS, "incident"]);
  // An incident is picked from the whole list, since its trend is measured against all the traffic.
  const { incident: chosen, ...scope } = filters.values;
  const query = useAcross("incidents", { ...scope, limit: MOST_GROUPS });
  const { tool: _, ...runScope } = scope;
  const { data: coverage } = useAcross("reviews", query.isSuccess ? runScope : undefined);
  const hrefOf = (incident?: string): string => filters.href({ incident });

  function body(list: IncidentList): ReactNode {
    if (list.runs === 0 && Object.keys(filters.values).length === 0) return <FirstTrace />;
    if (!chosen) return <Groups list={list} hrefOf={hrefOf} />;
    const incident = [...list.incidents, ...list.leads].find(({ id }) => id === chosen);
    if (incident) return <IncidentDetail incident={incident} scope={scope} />;
    return (
      <Empty title="This incident is not among those that match">
        A dismissed finding counts in no incident. Change the filters, or <Link href={hrefOf()}>see those that do</Link>
        .
      </Empty>
    );
  }

  return (
    <Screen title="Incidents">
      <FilterForm filters={filters} fields={FIELDS}>
        {chosen && (
          <Link className="push" href={hrefOf()}>
            ← All incidents
          </Link>
        )}
      </FilterForm>
      <Loaded query={query} what="the incidents">
        {body}
      </Loaded>
      {coverage && !chosen && <p className="muted">{coverageWords(coverage)}</p>}
    </Screen>
  );
}

function Groups({ list, hrefOf }: { list: IncidentList; hrefOf(id: string): string }): ReactNode {
  const { runs, failed, flagged, incidents, leads, omitted } = list;
  if (failed + flagged === 0) {
    return (
      <Empty title={runs === 0 ? "No run matches" : `No failure in ${plural(runs, "run")}`}>
        Runs that failed or need attention are grouped here by their cause. Widen the filters, or{" "}
        <Link href="/runs">add runs</Link>.
      </Empty>
    );
  }
  return (
    <>
      <p className="screen-answer">{incidentTotals(list)}</p>
      {incidents.length > 0 && (
        <Section
          title="Likely causes"
          note="Grouped by a finding or by where the failure began, and not by where it showed."
        >
          <GroupTable groups={incidents} heading="Cause" hrefOf={hrefOf} />
        </Section>
      )}
      {leads.length > 0 && (
        <Section title="Leads" note="No cause stands out in these runs. What they share is only a place to look.">
          <GroupTable groups={leads} heading="What they share" hrefOf={hrefOf} />
        </Section>
      )}
      {omitted > 0 && (
        <p className="muted">Left out: {plural(omitted, "smaller group")}. Narrow the filters for those.</p>
      )}
    </>
  );
}

function captionOf(incident: Incident): string {
  const records = incident.trackRecord.map(recordWords).join(" ");
  return alikeText(incident) ?? (records || `Showed as: ${surfaceText(incident.surfaces[0]?.value)}`);
}

function GroupTable(props: { groups: Incident[]; heading: string; hrefOf(id: string): string }): ReactNode {
  const [shown, more] = useFirstFew(props.groups, 10, props.heading);
  return (
    <div className="incident-table">
      <Table columns={[props.heading, "#Runs", "Trend", "#Last seen"]}>
        {shown.map((incident) => (
          <tr key={incident.id}>
            <th scope="row">
              <Link href={props.hrefOf(incident.id)}>{incident.title}</Link>{" "}
              <span className="muted">{incident.signature.agent}</span>
              {incident.signature.reason === "opinion" && (
                <>
                  {" "}
                  <Badge tone="plain">{OPINION_LABEL}</Badge>
                </>
              )}
              <small>{captionOf(incident)}</small>
            </th>
            <td className="figure">{incident.runs.toLocaleString("en")}</td>
            <td>
              <Trend incident={incident} />
            </td>
            <td className="figure">
              {moment(incident.lastSeen)}
              {incident.untimed === incident.runs && <small>when received</small>}
            </td>
          </tr>
        ))}
      </Table>
      {more}
    </div>
  );
}
