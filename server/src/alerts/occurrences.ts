import { Finding, isDismissed, type RunFacts, type RunSummary } from "@headwater/model";
import { incidentId } from "@headwater/store";

/** The worst first. */
export const SEVERITIES = Finding.shape.severity.options;

/** Something about a run that a rule may alert on: a finding, or an incident that it belongs to. */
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
  /** Occurrences that make this one no news, once they are posted. */
  echoes?: string[];
}

export function occurrencesOf(summary: RunSummary, { findings, causes }: RunFacts): Occurrence[] {
  const { name, status, service, agent, headline } = summary;
  const run = { name, status, service, agent };
  const standing = findings.filter((finding) => !isDismissed(finding));
  const found: Occurrence[] = standing.map((finding) => {
    const { rule, severity, advice, message, provisional, events } = finding;
    return {
      ...run,
      id: idOf(finding),
      message,
      event: events[0],
      provisional,
      finding: { rule, severity, advice },
      echoes: finding.basis === "model" ? findings.filter((other) => isEcho(finding, other)).map(idOf) : undefined,
    };
  });
  // A failure with no clear cause is only a lead, and not an incident to wake anyone for.
  const clear = causes.filter(({ signature }) => signature.clear);
  const incidents = clear.map(({ signature, event, finding }): Occurrence => {
    const incident = incidentId(signature);
    const message = finding?.message ?? headline;
    return { ...run, id: incident, message, event, provisional: true, incident };
  });
  return [...found, ...incidents];
}

const idOf = ({ rule, check, events: [event] }: Finding): string => `${rule} ${event ?? ""}${check ? ` ${check}` : ""}`;

/** The judge is sent every flagged run, and mostly agrees. That is no reason to call someone to the same step again. */
function isEcho(opinion: Finding, other: Finding): boolean {
  const isAsGrave = SEVERITIES.indexOf(other.severity) <= SEVERITIES.indexOf(opinion.severity);
  return other.basis !== "model" && other.events[0] === opinion.events[0] && isAsGrave;
}
