import { isUnfinished, plural, whatIsKnown } from "@headwater/model";
import type { ReactNode } from "react";
import { Badge, StatusBadge } from "../parts/badge.tsx";
import { SEVERITY_TONES } from "../parts/finding-badges.tsx";
import { duration, moment } from "../words/format.ts";
import { EventLink } from "./event-link.tsx";
import { type RunScope, useRun } from "./run-context.ts";

const EFFECTS_NAMED = 4;

/** The run's name and its answer in a sentence. It stays in view whatever is selected. */
export function RunHeader(): ReactNode {
  const scope = useRun();
  const { report, worst } = scope;
  const verdict = report.attribution?.summary ?? worst?.message;
  return (
    <header className="run-header">
      <div className="row">
        <h1 className="clip" title={report.run.name}>
          {report.run.name}
        </h1>
        <StatusBadge status={report.run.status} />
        {worst && <Badge tone={SEVERITY_TONES[worst.severity]}>Needs attention</Badge>}
        <span className="muted push facts">{factsOf(scope).join(" · ")}</span>
      </div>
      {verdict && <p className="verdict">{verdict}</p>}
      <p className={verdict ? "muted" : "verdict"}>
        <EffectsSentence {...scope} />
      </p>
    </header>
  );
}

function factsOf({ report: { run, usage }, totals }: RunScope): string[] {
  return [
    run.agent ?? run.service,
    plural(totals.steps, "step"),
    usage.inputTokens !== null && plural(usage.inputTokens + (usage.outputTokens ?? 0), "token"),
    totals.gaps > 0 && plural(totals.gaps, "gap"),
    run.start ? moment(run.start) : "no times in the source",
    run.start && run.end && duration(run.start, run.end),
  ].filter((fact) => typeof fact === "string");
}

function EffectsSentence({ report: { run, effects, gaps }, totals }: RunScope): ReactNode {
  const soFar = isUnfinished(run.status) ? " so far" : "";
  if (effects.length === 0) return `${whatIsKnown(gaps)} shows no attempt to change anything${soFar}.`;
  return (
    <>
      {plural(totals.effects, "effect")}
      {soFar}:{" "}
      {effects.slice(0, EFFECTS_NAMED).map(({ event, status }) => (
        <span key={event} className="named-effect">
          <EventLink id={event} />
          {status !== "ok" && <Badge tone={status === "error" ? "bad" : "warn"}>{status}</Badge>}
        </span>
      ))}
      {effects.length > EFFECTS_NAMED && ` and ${(totals.effects - EFFECTS_NAMED).toLocaleString("en")} more`}
    </>
  );
}
