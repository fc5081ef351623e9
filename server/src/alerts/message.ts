import { type NamedRun, oneLine, runHandle } from "@headwater/model";
import type { Occurrence } from "./occurrences.ts";

interface Posting {
  id: string;
  rule: string;
  project: string;
  run: NamedRun;
  publicUrl: string;
  /** The rule will post nothing more about this run. */
  isLast: boolean;
}

/** The JSON that is posted: `text` for Slack and its like, and `headwater` for programs. */
export function messageOf(occurrence: Occurrence, { id, rule, project, run, publicUrl, isLast }: Posting): string {
  const { finding, incident, filedUnder, isBack, event, name, service, agent, message } = occurrence;
  // Someone with several projects may be in another.
  const linkTo = (path: string, query: Record<string, string>): string =>
    `${publicUrl}${path}?${new URLSearchParams({ ...query, project })}`;
  const view = { ...(event && { event }), ...(event && finding && { only: "true" }) };
  const runLink = linkTo(`/runs/${encodeURIComponent(runHandle(run))}`, view);
  const incidentId = incident ?? filedUnder;
  const incidentLink = incidentId && linkTo("/incidents", { incident: incidentId });
  const toRun = `<${escaped(runLink)}|${finding ? "Open the run" : "Open the root cause"}>`;
  const toIncident = incidentLink && `<${escaped(incidentLink)}|Open the incident>`;
  const news = isBack ? "an incident that was marked as fixed is back" : "a new incident";
  const owner = agent ?? service;
  const lines = [
    `*${escaped(rule)}*: ${finding ? `${finding.rule} (${finding.severity})` : news}`,
    `In ${quoted(name, 120)}${owner ? ` by ${quoted(owner, 60)}` : ""}: ${quoted(message, 700)}`,
    ...(finding ? [escaped(finding.advice)] : []),
    ...(isLast ? ["This rule will post no more about this run."] : []),
    (finding ? [toRun, toIncident] : [toIncident, toRun]).filter(Boolean).join(" · "),
  ];
  const headwater = {
    id,
    alert: rule,
    run: run.id,
    event,
    rule: finding?.rule,
    severity: finding?.severity,
    incident,
    reopened: isBack,
    link: finding ? runLink : incidentLink,
  };
  return JSON.stringify({ text: lines.join("\n"), unfurl_links: false, headwater });
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** What chat programs turn into a mention or a link unasked: @here, a scheme, a domain name. */
const LIVE_MARK = /@|:(?=\S)|\.(?=\p{L})|(?<=\p{L})\.(?=\d)/gu;
const ZERO_WIDTH_SPACE = "\u200b";

/** Text from a trace, as code that it cannot break out of. */
function quoted(text: string, length: number): string {
  const plain = oneLine(text, length).replace(/[\p{Cc}\p{Bidi_Control}]/gu, "");
  return `\`${escaped(plain.toWellFormed().replaceAll("`", "'").replace(LIVE_MARK, `$&${ZERO_WIDTH_SPACE}`))}\``;
}
