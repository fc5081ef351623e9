import {
  alikeWords,
  type Certainty,
  certaintyOf,
  type Incident,
  incidentCostWords,
  plural,
  standingWords,
} from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Badge } from "../parts/badge.tsx";
import { Known } from "../parts/provenance.tsx";
import { briefMoment, moment, sentenceCase } from "../words/format.ts";
import type { Tone } from "../words/tone.ts";
import { blastHref, causeHref, runsHref, type Search } from "./links.ts";
import { TriageButtons, type Triaging } from "./triage.tsx";

interface Props {
  incident: Incident;
  heading: ReactNode;
  search: Search;
  triaging: Triaging;
}

/** An incident in a sentence, with the evidence from its newest run. The inbox lists these, and its page opens on one. */
export function IncidentCard({ incident, heading, search, triaging }: Props): ReactNode {
  const { signature, runs, failed, lastSeen, untimed, examples, status, severity, rootCauseUnknown } = incident;
  const [newest] = examples;
  const [label, tone] = gravityOf(incident);
  const standing = standingWords(incident, briefMoment);
  const cost = incidentCostWords(incident);
  return (
    <div className="incident" data-tone={tone}>
      <div className="incident-heading">
        {heading}
        <p className="incident-about">
          {STATUSES[status]}
          <Badge tone={tone}>{label}</Badge>
          {signature.clear &&
            (rootCauseUnknown ? (
              <Badge tone="plain">Root cause not known</Badge>
            ) : (
              <Known as={certaintyOfIncident(incident)} />
            ))}
          {signature.agent && <bdi>{signature.agent}</bdi>}
          <span title={moment(lastSeen)}>
            {untimed === runs ? "Received" : "Last seen"} {ago(lastSeen)}
          </span>
        </p>
      </div>
      <div className="incident-figures">
        <p>
          <Link href={runsHref(incident, search)}>{plural(runs, "run")}</Link>
          {failed > 0 && (failed < runs || severity) && <small>{failed.toLocaleString("en")} failed</small>}
        </p>
        <Trend incident={incident} />
        {cost && (
          <p className="incident-cost" title="What these runs spent on models">
            {cost}
            <small>model cost</small>
          </p>
        )}
      </div>
      <div className="incident-evidence">
        <blockquote>
          {newest.headline}
          {newest.finding?.quotes?.slice(0, 1).map(({ text }) => (
            <q key={text}>{text}</q>
          ))}
        </blockquote>
        {alikeWords(incident) && <p className="muted">{alikeWords(incident)}</p>}
        {standing && <p className="muted">{standing}</p>}
      </div>
      <p className="incident-links">
        <Link href={causeHref(newest)}>{rootCauseUnknown ? "Open the step" : "Root cause"}</Link>
        {signature.clear && <Link href={blastHref(incident, search)}>Blast radius</Link>}
        <span className="muted clip">
          {runs > 1 ? "Newest run" : "Run"}: {newest.name}
        </span>
      </p>
      <TriageButtons incident={incident} triaging={triaging} />
    </div>
  );
}

const STATUSES: Partial<Record<Incident["status"], ReactNode>> = {
  reopened: (
    <Badge tone="bad" solid>
      Reopened
    </Badge>
  ),
  "maybe-back": <Badge tone="warn">May be back</Badge>,
  confirmed: <Badge tone="info">Confirmed</Badge>,
  fixed: <Badge tone="good">Fixed</Badge>,
  dismissed: <Badge tone="plain">Dismissed</Badge>,
};

function gravityOf({ signature, severity }: Incident): [label: string, Tone] {
  if (!signature.clear) return ["No clear cause", "plain"];
  if (severity === null) return ["Failed", "bad"];
  return [`${sentenceCase(severity)} severity`, severity === "high" ? "bad" : "warn"];
}

function certaintyOfIncident({ signature, examples: [{ finding }] }: Incident): Certainty {
  if (finding) return certaintyOf(finding);
  return signature.reason === "annotation" ? "person" : "inferred";
}

function Trend({ incident: { trend, series, untimed, runs } }: { incident: Incident }): ReactNode {
  if (untimed === runs || runs === 1) return <p />;
  const most = Math.max(...series, 1);
  // With few periods, a bar would be a block.
  const width = Math.max(series.length, 16);
  const bars = series.map((amount, at) => `M${width - series.length + at + 0.1} 1h0.8v${-amount / most}h-0.8z`);
  return (
    <p className="incident-trend" data-trend={trend}>
      <svg viewBox={`0 0 ${width} 1`} preserveAspectRatio="none" role="img">
        <title>{`Its runs over time: at most ${most} in one period`}</title>
        <path d={bars.join("")} />
      </svg>
      {trend && <small>{sentenceCase(trend)}</small>}
    </p>
  );
}

const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

function ago(nanos: string): string {
  const ms = Date.now() - Number(nanos) / 1e6;
  if (ms > 30 * UNITS[0][1] || ms < -UNITS[2][1]) return briefMoment(nanos);
  const unit = UNITS.find(([, length]) => ms >= length);
  return unit ? `${plural(Math.floor(ms / unit[1]), unit[0])} ago` : "just now";
}
