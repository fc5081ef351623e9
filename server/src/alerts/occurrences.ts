import type { Finding, RunFacts, RunSummary } from "@headwater/model";
import { incidentId } from "@headwater/store";

/** Something about a run that a rule may alert on: a finding, or the incident that it belongs to. */
export interface Occurrence extends Pick<RunSummary, "name" | "status" | "service" | "agent"> {
  /** The same in every analysis of the run. */
  id: string;
  message: string;
  /** Where its slice is taken. */
  event?: string;
  /** A later record could still undo it. */
  provisional: boolean;
  finding?: Pick<Finding, "rule" | "severity" | "advice">;
  incident?: string;
}

export function occurrencesOf(summary: RunSummary, { findings, cause }: RunFacts): Occurrence[] {
  const { name, status, service, agent, headline } = summary;
  const run = { name, status, service, agent };
  const found: Occurrence[] = findings.map(({ message, provisional, check, events: [event], ...finding }) => ({
    ...run,
    id: `${finding.rule} ${event ?? ""}${check ? ` ${check}` : ""}`,
    message,
    event,
    provisional,
    finding,
  }));
  // A failure with no clear cause is only a lead, and not an incident to wake anyone for.
  if (!cause?.signature.clear) return found;
  const incident = incidentId(cause.signature);
  return [...found, { ...run, id: incident, message: headline, event: cause.event, provisional: true, incident }];
}
