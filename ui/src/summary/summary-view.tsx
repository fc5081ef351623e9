import "./summary.css";
import { type ExportFormat, runHandle } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { runPath } from "../api/queries.ts";
import { BlastLinks } from "../blast/blast-links.tsx";
import { Findings } from "../findings/findings.tsx";
import { JudgeReview } from "../findings/opinion.tsx";
import { Downloads } from "../parts/downloads.tsx";
import { FactsList } from "../parts/facts-list.tsx";
import { Annotations } from "../run/annotations.tsx";
import { Gaps } from "../run/gaps.tsx";
import { useRun } from "../run/run-context.ts";
import { Scores } from "../run/scores.tsx";
import { useList } from "../run/use-list.tsx";
import { useIsNarrow } from "../run/use-narrow.ts";
import { searchOf } from "../url/search.ts";
import { Effects } from "./effects.tsx";
import { Evidence } from "./evidence.tsx";
import { Problem } from "./problem.tsx";
import { Suspects } from "./suspects.tsx";

/** What a run opens on. Each part takes no room until it has something to say. */
export function SummaryView(): ReactNode {
  const { report, diagnosis, cutAt, view, href } = useRun();
  const { attribution } = diagnosis;
  return (
    <div className="summary">
      <Problem />
      {useIsNarrow() && <Evidence />}
      {attribution && <Suspects attribution={attribution} />}
      <Findings />
      <Effects />
      <BlastLinks report={{ ...report, attribution }} />
      <JudgeReview />
      <Scores />
      <RunGaps />
      {cutAt !== null && (
        <p className="notice" data-tone="plain">
          This run is large, so some lists on this page stop at {cutAt} entries.{" "}
          {view.whole ? "Loading the rest…" : <Link href={href({ whole: true })}>Load them all</Link>}
        </p>
      )}
      <Annotations />
      <About />
    </div>
  );
}

function RunGaps(): ReactNode {
  const { report, totals } = useRun();
  const [gaps, more] = useList("gaps", { entries: report.gaps, total: totals.gaps });
  return (
    <>
      <Gaps gaps={gaps} />
      {more && <p>Further gaps: {more}</p>}
    </>
  );
}

const EXPORTS: [ExportFormat, label: string, ending: string][] = [
  ["otlp", "OTLP JSON", "otlp.json"],
  ["prov", "PROV-JSON", "prov.json"],
  ["csv", "Effects as CSV", "csv"],
];

function About(): ReactNode {
  const { run } = useRun().report;
  const { id, task, service } = run;
  const files = EXPORTS.map(([format, label, ending]) => ({
    label,
    path: `${runPath(runHandle(run))}/export/${format}`,
    fileName: `run-${id.slice(0, 60)}.${ending}`,
  }));
  return (
    <section className="about" aria-label="This run">
      <FactsList
        facts={{
          Run: <code>{id}</code>,
          Service: service,
          Task: task && <Link href={`/runs${searchOf({ task })}`}>{task}</Link>,
        }}
      />
      <Downloads lead="Export" files={files} />
      <Link href={`/diff${searchOf({ a: runHandle(run) })}`}>Diff with another run</Link>
    </section>
  );
}
