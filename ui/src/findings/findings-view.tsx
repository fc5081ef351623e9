import "./findings.css";
import { isDismissed, type Opening, plural, runHandle } from "@headwater/model";
import { rollups, sum } from "d3";
import type { ReactNode } from "react";
import { Inferred } from "../parts/badge.tsx";
import { FindingBadges, SEVERITY_TONES } from "../parts/finding-badges.tsx";
import { Sheet } from "../parts/sheet.tsx";
import { EventLinks } from "../run/event-link.tsx";
import { Gaps } from "../run/gaps.tsx";
import { useRun } from "../run/run-context.ts";
import { useList } from "../run/use-list.tsx";
import { sentenceCase } from "../words/format.ts";
import { Feedback, SourceRecord } from "./feedback.tsx";
import { JudgeReview, Quotes } from "./opinion.tsx";

export function FindingsView(): ReactNode {
  const { findingGroups, totals } = useRun();
  const [gaps, moreGaps] = useList("gaps", 50);
  const total = sum(findingGroups, (group) => group.total);
  const tally = rollups(
    findingGroups,
    (groups) => sum(groups, (group) => group.total),
    ({ entries }) => entries[0].severity,
  ).map(([severity, amount]) => `${amount.toLocaleString("en")} ${severity}`);
  return (
    <Sheet
      name="Findings of the run"
      answer={total > 0 ? `${plural(total, "finding")}: ${tally.join(", ")}` : "No rule found a fault"}
      note={
        total > 0
          ? "Choose a step to see why it happened. In each finding, the first step is the one at fault."
          : "The rules see only what the trace records. A policy file adds your own limits for them to check."
      }
    >
      {findingGroups.map((group) => (
        <RuleFindings key={group.entries[0].rule + group.entries[0].severity} group={group} />
      ))}
      <JudgeReview />
      <Gaps gaps={gaps} />
      {gaps.length < totals.gaps && <p>Further gaps: {moreGaps}</p>}
    </Sheet>
  );
}

function RuleFindings({ group }: { group: Opening["findingGroups"][number] }): ReactNode {
  const [{ rule, severity, advice }] = group.entries;
  const { selected, report } = useRun();
  const [shown, more] = useList("findings", group, `${rule} ${severity}`);
  return (
    <section className="card finding-group" data-tone={SEVERITY_TONES[severity]} aria-label={sentenceCase(rule)}>
      <div className="row">
        <h3>{sentenceCase(rule)}</h3>
        <FindingBadges severity={severity} />
        {group.total > 1 && <span className="push muted">{plural(group.total, "time")}</span>}
      </div>
      <p className="muted">{advice}</p>
      <ul className="entries">
        {shown.map((finding) => (
          <li key={finding.message + finding.events} aria-current={selected && finding.events.includes(selected.id)}>
            <p className={isDismissed(finding) ? "muted" : undefined}>
              {finding.message} {finding.basis === "inferred" && <Inferred />}{" "}
              <FindingBadges provisional={finding.provisional} />
            </p>
            {finding.quotes ? <Quotes finding={finding} /> : <EventLinks ids={finding.events} />}
            <Feedback run={runHandle(report.run)} finding={finding} />
            <SourceRecord finding={finding} />
          </li>
        ))}
        {more && <li>{more}</li>}
      </ul>
    </section>
  );
}
