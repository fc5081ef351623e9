import { dollars, plural } from "@headwater/model";
import type { ReactNode } from "react";
import { Badge, StatusBadge } from "../parts/badge.tsx";
import { SEVERITY_TONES } from "../parts/finding-badges.tsx";
import { duration, moment } from "../words/format.ts";
import { type RunScope, useRun } from "./run-context.ts";

export function RunHeader(): ReactNode {
  const scope = useRun();
  const { report, worst } = scope;
  return (
    <header className="run-header">
      <div className="row wrap">
        <h1 title={report.run.name}>{report.run.name}</h1>
        <span className="row">
          <StatusBadge status={report.run.status} />
          {worst && <Badge tone={SEVERITY_TONES[worst.severity]}>Needs attention</Badge>}
        </span>
      </div>
      <ul className="facts muted">
        {factsOf(scope).map((fact) => (
          <li key={fact}>{fact}</li>
        ))}
      </ul>
    </header>
  );
}

function factsOf({ report: { run, usage }, totals }: RunScope): string[] {
  return [
    run.agent ?? run.service,
    run.start && moment(run.start),
    run.start && run.end && duration(run.start, run.end),
    plural(totals.steps, "step"),
    usage.inputTokens !== null && plural(usage.inputTokens + (usage.outputTokens ?? 0), "token"),
    usage.costUsd !== null && dollars(usage.costUsd),
    totals.gaps > 0 && `${plural(totals.gaps, "gap")} in the trace`,
  ].filter((fact) => typeof fact === "string");
}
