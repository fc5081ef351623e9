import { Finding, isDismissed, type RunFacts, type RunSummary, type Triage } from "@headwater/model";
import { incidentId } from "@headwater/store";

/** The worst first. */
export const SEVERITIES = Finding.shape.severity.options;

/** Something about a run that a rule may alert on: a finding, or an incident that it belongs to. */
export interface Occurrence extends Pick<RunSummary, "name" | "status" | "service" | "agent" | "start"> {
  /** The same in every analysis of the run. */
  id: string;
  message: string;
  /** Where its slice is taken. */
  event?: string;
  /** A later record could still undo it. */
  provisional: boolean;
  finding?: Pick<Finding, "rule" | "severity" | "advice">;
  incident?: string;
  /** The incident has no clear cause. */
  isLead?: boolean;
  /** The incident was marked as fixed before this run started. */
  isBack?: boolean;
  /** The incident that a finding is filed under. */
  filedUnder?: string;
  /** Occurrences that make this one no news, once they are posted. */
  echoes?: string[];
}

export function occurrencesOf(summary: RunSummary, { findings, causes }: RunFacts): Occurrence[] {
  const { name, status, service, agent, start, headline } = summary;
  const run = { name, status, service, agent, start };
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
      filedUnder: incidentOf(finding, causes),
      echoes: finding.basis === "model" ? findings.filter((other) => isEcho(finding, other)).map(idOf) : undefined,
    };
  });
  const incidents = causes.map(({ signature, event, finding }): Occurrence => {
    const incident = incidentId(signature);
    const message = finding?.message ?? headline;
    return { ...run, id: incident, message, event, provisional: true, incident, isLead: !signature.clear };
  });
  return [...found, ...incidents];
}

/** A lesser finding of our rules about the same step is part of that fault. A grave one is never silenced unseen. */
function incidentOf({ rule, check, severity, events }: Finding, causes: RunFacts["causes"]): string | undefined {
  const atStep = causes.filter(({ flagged }) => flagged.includes(events[0]));
  const own = atStep.find(({ finding }) => finding?.rule === rule && finding.check === check);
  const cause = own ?? (severity === "high" || check ? undefined : atStep.find(({ signature }) => signature.clear));
  return cause && incidentId(cause.signature);
}

/** What is left to tell of it, after what people have said of its incident. */
export function afterTriage(occurrence: Occurrence, said: Map<string, Triage>, receivedAt: bigint): Occurrence[] {
  const { incident, filedUnder, isLead, start } = occurrence;
  const { state = "open", fixedAt = null } = said.get(incident ?? filedUnder ?? "") ?? {};
  if (state === "dismissed") return [];
  if (!incident) return [occurrence];
  // A failure with no clear cause is only a lead, and not an incident to wake anyone for.
  if (fixedAt === null) return state === "open" && !isLead ? [occurrence] : [];
  const isBack = start !== null && BigInt(start) > BigInt(fixedAt) && receivedAt > BigInt(fixedAt);
  return isBack ? [{ ...occurrence, id: `${incident} after ${fixedAt}`, isBack }] : [];
}

const idOf = ({ rule, check, events: [event] }: Finding): string => `${rule} ${event ?? ""}${check ? ` ${check}` : ""}`;

/** The judge is sent every flagged run, and mostly agrees. That is no reason to call someone to the same step again. */
function isEcho(opinion: Finding, other: Finding): boolean {
  const isAsGrave = SEVERITIES.indexOf(other.severity) <= SEVERITIES.indexOf(opinion.severity);
  return other.basis !== "model" && other.events[0] === opinion.events[0] && isAsGrave;
}
