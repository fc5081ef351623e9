import { isUnanalysed, type RunPage, runHandle } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Badge, StatusBadge } from "../parts/badge.tsx";
import { SEVERITY_TONES } from "../parts/finding-badges.tsx";
import { VirtualRows } from "../parts/virtual-rows.tsx";
import { runHref } from "../url/run-url.ts";
import { briefMoment, duration, moment } from "../words/format.ts";

const COUNTS = ["steps", "effects", "errors"] as const;

export function RunList({ runs }: { runs: RunPage["runs"] }): ReactNode {
  return (
    <div className="run-list card">
      <div className="run-row heading" aria-hidden>
        <span>Status</span>
        <span>Run</span>
        {COUNTS.map((name) => (
          <span key={name} className="figure">
            {name}
          </span>
        ))}
        <span className="figure">Started</span>
      </div>
      <VirtualRows label="Runs" rows={runs} rowHeight={62}>
        {(run) => <RunRow run={run} />}
      </VirtualRows>
    </div>
  );
}

function RunRow({ run }: { run: RunPage["runs"][number] }): ReactNode {
  return (
    <Link href={runHref(runHandle(run))} className="run-row">
      <span>
        <StatusBadge status={run.status} />
      </span>
      <span className="lines">
        <span className="clip">
          {run.attention && <Badge tone={SEVERITY_TONES[run.attention]}>Needs attention</Badge>}{" "}
          {run.hasLowScore && <Badge tone="warn">Low score</Badge>} <strong>{run.name}</strong>{" "}
          <span className="muted">{run.agent ?? run.service}</span>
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
      {run.start ? (
        <span className="lines figure">
          <span>{moment(run.start)}</span>
          <span className="muted">{run.end && duration(run.start, run.end)}</span>
        </span>
      ) : (
        <span className="lines figure muted">
          <span>No times in the source</span>
          <span title={moment(run.receivedAt)}>received {briefMoment(run.receivedAt)}</span>
        </span>
      )}
    </Link>
  );
}
