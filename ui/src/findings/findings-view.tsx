import "./findings.css";
import type { Finding } from "@headwater/model";
import { group } from "d3";
import type { ReactNode } from "react";
import { Badge } from "../parts/badge.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import { Sheet } from "../parts/sheet.tsx";
import { EventLinks } from "../run/event-link.tsx";
import { Gaps } from "../run/gaps.tsx";
import { useRun } from "../run/run-context.ts";
import { count, sentenceCase } from "../words/format.ts";

const SEVERITIES = ["high", "medium", "low"] as const;
const TONES = { high: "bad", medium: "warn", low: "plain" } as const;

export function FindingsView(): ReactNode {
  const { findings, gaps } = useRun().report;
  const bySeverity = SEVERITIES.map((severity) => findings.filter((finding) => finding.severity === severity));
  const tally = bySeverity.flatMap((some, place) => (some.length > 0 ? `${some.length} ${SEVERITIES[place]}` : []));
  const byRule = group(bySeverity.flat(), ({ rule, severity }) => `${rule} ${severity}`);
  return (
    <Sheet
      name="Findings of the run"
      answer={
        findings.length > 0 ? `${count(findings.length, "finding")}: ${tally.join(", ")}` : "No rule found a fault"
      }
      note={
        findings.length > 0
          ? "Choose a step to see why it happened. In each finding, the first step is the one at fault."
          : "The rules see only what the trace records. A policy file adds your own limits for them to check."
      }
    >
      {[...byRule].map(([key, ofRule]) => (
        <RuleFindings key={key} findings={ofRule} />
      ))}
      <Gaps gaps={gaps} />
    </Sheet>
  );
}

function RuleFindings({ findings }: { findings: Finding[] }): ReactNode {
  const { selected } = useRun();
  const [shown, more] = useFirstFew(findings, 5);
  const [{ rule, severity, advice }] = findings;
  return (
    <section className="card finding-group" data-tone={TONES[severity]} aria-label={sentenceCase(rule)}>
      <div className="row">
        <h3>{sentenceCase(rule)}</h3>
        <Badge tone={TONES[severity]}>{severity}</Badge>
        {findings.length > 1 && <span className="push muted">{count(findings.length, "time")}</span>}
      </div>
      <p className="muted">{advice}</p>
      <ul className="entries">
        {shown.map(({ message, events, provisional }) => (
          <li key={message + events} aria-current={selected && events.includes(selected.id)}>
            <p>
              {message}{" "}
              {provisional && (
                <Badge tone="plain" title="A later step or record could still undo it.">
                  provisional
                </Badge>
              )}
            </p>
            <EventLinks ids={events} />
          </li>
        ))}
        {more && <li>{more}</li>}
      </ul>
    </section>
  );
}
