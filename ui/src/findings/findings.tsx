import "./findings.css";
import {
  certaintyOf,
  type Finding,
  findingTitle,
  isDismissed,
  isUnfinished,
  type Opening,
  plural,
  runHandle,
  sourceKey,
} from "@headwater/model";
import type { ReactNode } from "react";
import { FindingBadges } from "../parts/finding-badges.tsx";
import { Known } from "../parts/provenance.tsx";
import { EventLinks } from "../run/event-link.tsx";
import { useRun } from "../run/run-context.ts";
import { useList } from "../run/use-list.tsx";
import { Feedback, SourceRecord } from "./feedback.tsx";
import { Quotes } from "./opinion.tsx";

type Group = Opening["findingGroups"][number];

/** With more findings than this, each rule is one line until it is opened. */
const FEW = 4;

const keyOf = ({ rule, message, events }: Finding): string => JSON.stringify([rule, message, events[0]]);

/** Every finding but the one that the summary opens on, by rule, the most severe first. */
export function Findings(): ReactNode {
  const { findingGroups, diagnosis, report } = useRun();
  // A parent span is sent when it ends, so a run that is going lacks some. Its gaps still say so.
  const due = findingGroups.filter(
    ({ entries }) => entries[0].rule !== "missing-events" || !isUnfinished(report.run.status),
  );
  const lead = diagnosis.finding ? keyOf(diagnosis.finding) : undefined;
  const groups = due.filter(({ entries, total }) => total > 1 || keyOf(entries[0]) !== lead);
  const total = due.reduce((sum, group) => sum + group.total, lead ? -1 : 0);
  if (groups.length === 0) return null;
  return (
    <section aria-label="Findings">
      <h3>{plural(total, lead ? "other finding" : "finding")}</h3>
      <ul className="entries">
        {groups.map((group) => (
          <RuleFindings
            key={group.entries[0].rule + group.entries[0].severity}
            group={group}
            lead={lead}
            isOpen={total <= FEW}
          />
        ))}
      </ul>
    </section>
  );
}

function RuleFindings({ group, lead, isOpen }: { group: Group; lead: string | undefined; isOpen: boolean }): ReactNode {
  const [first] = group.entries;
  const { rule, severity, advice } = first;
  const { report } = useRun();
  const [listed, more] = useList("findings", group, `${rule} ${severity}`);
  const shown = listed.filter((finding) => keyOf(finding) !== lead);
  const sources = new Map(shown.map((finding) => [sourceKey(finding), finding]));
  const total = group.total - (listed.length - shown.length);
  return (
    <li>
      <details className="finding-group" open={isOpen && severity !== "low"}>
        <summary>
          <strong>{findingTitle(first)}</strong> <FindingBadges severity={severity} />{" "}
          {total > 1 && <span className="muted">{plural(total, "time")}</span>}
        </summary>
        <ul aria-label={findingTitle(first)}>
          {shown.map((finding) => (
            <li key={keyOf(finding)}>
              <p className={isDismissed(finding) ? "muted" : undefined}>
                {finding.message} <Known as={certaintyOf(finding)} />{" "}
                <FindingBadges provisional={finding.provisional && isUnfinished(report.run.status)} />
              </p>
              {finding.quotes ? <Quotes quotes={finding.quotes} /> : <EventLinks ids={finding.events} />}
              <Feedback run={runHandle(report.run)} finding={finding} />
            </li>
          ))}
          {more && <li>{more}</li>}
        </ul>
        <p className="muted">{advice}</p>
        {[...sources].map(([key, finding]) => (
          <SourceRecord key={key} finding={finding} />
        ))}
      </details>
    </li>
  );
}
