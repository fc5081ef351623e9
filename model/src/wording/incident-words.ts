// How the inbox, the command and alerts speak of an incident.
import type { Incident } from "../across/incidents.ts";
import type { Triage } from "../across/triage.ts";
import { plural } from "../plumbing/text.ts";
import { authorWords, callerName } from "./callers.ts";
import { dollars } from "./figures.ts";

type Write = (nanos: string) => string;

const DONE: Record<Triage["state"], string> = {
  open: "Reopened",
  confirmed: "Confirmed",
  dismissed: "Dismissed",
  fixed: "Marked as fixed",
};

/** Who said what, and when. */
export function triageWords({ state, at, fixedAt, caller, by }: Triage, write: Write): string {
  const asOf = fixedAt && write(fixedAt) !== write(at) ? `, as of ${write(fixedAt)}` : "";
  return `${DONE[state]} by ${by ? authorWords({ by, caller }) : callerName(caller)} at ${write(at)}${asOf}.`;
}

/** Why it stands where it does. Undefined if nobody has said anything of it. */
export function standingWords({ status, triage }: Incident, write: Write): string | undefined {
  if (!triage) return undefined;
  const said = triageWords(triage, write);
  if (status === "reopened") return `${said} A run that started after the fix has the same fault.`;
  return status === "maybe-back"
    ? `${said} A run with the same fault has arrived since. It has no times, so it may be from before the fix.`
    : said;
}

/** What its runs spent on models, which is not what the fault cost. */
export function incidentCostWords({ costUsd, unpricedRuns }: Incident): string | undefined {
  return costUsd === null ? undefined : `${unpricedRuns > 0 ? "≥ " : ""}${dollars(costUsd)}`;
}

/** How much a lead says. */
export function alikeWords({ runs, completedAlike }: Incident): string | undefined {
  return completedAlike === null ? undefined : `${runs} of ${plural(runs + completedAlike, "run")} like this failed.`;
}
