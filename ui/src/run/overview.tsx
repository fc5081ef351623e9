import { Known } from "../parts/provenance.tsx";
import {
  type Effect,
  type ExportFormat,
  type Finding,
  needsAttention,
  type RunEvent,
  runHandle,
} from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { runExportUrl } from "../api/queries.ts";
import { useBlame } from "../api/windows.ts";
import { Feedback, SourceRecord } from "../findings/feedback.tsx";
import { JudgeReview, Quotes } from "../findings/opinion.tsx";
import { Badge } from "../parts/badge.tsx";
import { FactsList } from "../parts/facts-list.tsx";
import { FindingBadges } from "../parts/finding-badges.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import { Loaded } from "../parts/states.tsx";
import { searchOf } from "../url/search.ts";
import { GroundingTally } from "../why/arguments-table.tsx";
import { APPROVALS } from "../words/approvals.ts";
import { Annotations } from "./annotations.tsx";
import { EventLink, EventLinks } from "./event-link.tsx";
import { Gaps } from "./gaps.tsx";
import { useRun } from "./run-context.ts";
import { Scores } from "./scores.tsx";
import { Verdict } from "./verdict.tsx";

export function Overview(): ReactNode {
  const { report, cutAt, view, href } = useRun();
  return (
    <div className="panel-body">
      {report.attribution ? (
        <Verdict attribution={report.attribution} />
      ) : (
        report.findings.some(needsAttention) && <WorstFinding />
      )}
      {cutAt !== null && (
        <p className="notice" data-tone="plain">
          This run is large, so each list in this panel stops at {cutAt} entries.{" "}
          {view.whole ? "Loading the rest…" : <Link href={href({ whole: true })}>Load them all</Link>}
        </p>
      )}
      {report.findings.length > 0 && <Findings findings={report.findings} />}
      <JudgeReview />
      <Scores />
      <Annotations />
      <Effects effects={report.effects} />
      <Gaps gaps={report.gaps} />
      <About />
    </div>
  );
}

/** A run that ended well may have gone wrong all the same. */
function WorstFinding(): ReactNode {
  return (
    <Loaded query={useBlame(useRun().report)} what="where its worst finding began">
      {({ attribution }) => attribution && <Verdict attribution={attribution} />}
    </Loaded>
  );
}

const EXPORTS: [ExportFormat, string][] = [
  ["prov", "PROV-JSON"],
  ["otlp", "OTLP JSON"],
  ["csv", "Effects as CSV"],
];

function About(): ReactNode {
  const { run } = useRun().report;
  const { task, service } = run;
  return (
    <section aria-label="This run">
      <h3>This run</h3>
      <FactsList
        facts={{
          Id: <code>{run.id}</code>,
          Service: service,
          Task: task && <Link href={`/${searchOf({ task })}`}>{task}</Link>,
        }}
      />
      <Link href={`/diff${searchOf({ a: runHandle(run) })}`}>Diff with another run</Link>
      <p className="row wrap muted">
        Download
        {EXPORTS.map(([format, label]) => (
          <a key={format} href={runExportUrl(run, format)} download>
            {label}
          </a>
        ))}
      </p>
    </section>
  );
}

function Effects({ effects }: { effects: Effect[] }): ReactNode {
  const { events } = useRun();
  const [shown, more] = useFirstFew(effects, 20, "effects");
  return (
    <section aria-label="Effects">
      <h3>Effects</h3>
      <p className="muted">
        {effects.length > 0
          ? "What the run tried to change. Choose one to see why it happened."
          : "None. Choose any step in the graph to see why it happened."}
      </p>
      <ul className="entries">
        {shown.map((effect) => (
          <li key={effect.event}>
            <div className="row wrap">
              <EventLink id={effect.event} />
              <Written event={events.get(effect.event)} />
              {effect.status !== "ok" && (
                <Badge tone={effect.status === "error" ? "bad" : "warn"}>{effect.status}</Badge>
              )}
              {effect.reversibility !== "unknown" && <Badge tone="plain">{effect.reversibility}</Badge>}
              {effect.basis === "inferred" && <Known as="inferred" />}
              {effect.approval && <Badge tone={APPROVALS[effect.approval][0]}>{APPROVALS[effect.approval][1]}</Badge>}
              <GroundingTally args={effect.arguments} />
            </div>
            <p className="muted clip">{events.get(effect.event)?.error ?? events.get(effect.event)?.preview}</p>
          </li>
        ))}
      </ul>
      {more}
    </section>
  );
}

/** A preview of a file's new content seldom reaches its name. */
function Written({ event }: { event: RunEvent | undefined }): ReactNode {
  const names = event?.writes?.map(({ id }) => id).join(", ");
  return (
    names && (
      <span className="written muted clip" title={names}>
        {names}
      </span>
    )
  );
}

function Findings({ findings }: { findings: Finding[] }): ReactNode {
  const run = runHandle(useRun().report.run);
  const [shown, more] = useFirstFew(findings, 20, "findings");
  return (
    <section aria-label="Findings">
      <h3>Findings</h3>
      <ul className="entries">
        {shown.map((finding) => (
          <li key={finding.message + finding.events}>
            <FindingBadges {...finding} /> {finding.message} {!finding.quotes && <EventLinks ids={finding.events} />}
            <Quotes finding={finding} />
            <p className="muted">{finding.advice}</p>
            <Feedback run={run} finding={finding} />
            <SourceRecord finding={finding} />
          </li>
        ))}
      </ul>
      {more}
    </section>
  );
}
