import { costWords, isUnanalysed, type RunPage, roughly, runHandle, tokensIn } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Badge, StatusBadge } from "../parts/badge.tsx";
import { SEVERITY_TONES } from "../parts/finding-badges.tsx";
import { useWidth } from "../parts/use-width.ts";
import { VirtualRows } from "../parts/virtual-rows.tsx";
import { runHref } from "../url/run-url.ts";
import { briefMoment, duration, moment } from "../words/format.ts";

const COUNTS = ["steps", "effects", "errors"] as const;
/** Below this width a row has no columns, and its figures go on lines of their own. */
const NARROW = 760;

export function RunList({ runs }: { runs: RunPage["runs"] }): ReactNode {
  const [frame, width] = useWidth();
  const isNarrow = width > 0 && width < NARROW;
  return (
    <div ref={frame} className="run-list card" data-narrow={isNarrow}>
      <div className="run-row heading" aria-hidden>
        <span>Status</span>
        <span>Run</span>
        {COUNTS.map((name) => (
          <span key={name} className="figure">
            {name}
          </span>
        ))}
        <span className="figure">Cost</span>
        <span className="figure">Started</span>
      </div>
      <VirtualRows key={`${isNarrow}`} label="Runs" rows={runs} rowHeight={isNarrow ? 104 : 62}>
        {(run) => <RunRow run={run} />}
      </VirtualRows>
    </div>
  );
}

function RunRow({ run }: { run: RunPage["runs"][number] }): ReactNode {
  const tokens = tokensIn(run.usage);
  return (
    <Link href={runHref(runHandle(run))} className="run-row">
      <span>
        <StatusBadge status={run.status} />
      </span>
      <span className="lines">
        <span className="clip">
          {run.attention && <Badge tone={SEVERITY_TONES[run.attention]}>Needs attention</Badge>}{" "}
          {run.hasLowScore && <Badge tone="warn">Low score</Badge>} <strong>{run.name}</strong>{" "}
          <span className="muted">
            {[run.agent ?? run.service, run.user].filter((name) => name && name !== run.name).join(" · ")}
          </span>
        </span>
        <span className="run-headline muted" title={run.headline}>
          {run.headline}
        </span>
      </span>
      {COUNTS.map((name) => (
        <span key={name} className={run.counts[name] ? "figure" : "figure muted"}>
          {isUnanalysed(run) ? "?" : run.counts[name].toLocaleString("en")}
          <span className="unseen"> {name}</span>
        </span>
      ))}
      <span className="run-cost lines figure">
        <span>{costWords(run) ?? <span className="muted">No price</span>}</span>{" "}
        <span className="muted">{tokens !== null && `${roughly(tokens)} tokens`}</span>
      </span>
      {run.start ? (
        <span className="run-time lines figure">
          <span>{moment(run.start)}</span>
          <span className="muted">{run.end && duration(run.start, run.end)}</span>
        </span>
      ) : (
        <span className="run-time lines figure muted">
          <span>No times in the source</span>
          <span title={moment(run.receivedAt)}>received {briefMoment(run.receivedAt)}</span>
        </span>
      )}
    </Link>
  );
}
