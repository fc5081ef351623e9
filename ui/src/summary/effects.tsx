import { type Effect, eventLine, isUnfinished, plural, SHORTFALLS, whatIsKnown } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Badge } from "../parts/badge.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import { Known } from "../parts/provenance.tsx";
import { EventLink } from "../run/event-link.tsx";
import { useEvent, useRun } from "../run/run-context.ts";
import { SourceTally } from "../why/arguments-table.tsx";
import { APPROVALS } from "../words/approvals.ts";

export function Effects(): ReactNode {
  const { report, totals, href } = useRun();
  const [shown, more] = useFirstFew(report.effects, 8, "effects");
  const soFar = isUnfinished(report.run.status) ? " so far" : "";
  const areAllInferred = report.effects.every(({ basis }) => basis === "inferred");
  if (totals.steps === 0) return null;
  if (totals.effects === 0)
    return <p className="muted">{`${whatIsKnown(report.gaps)} shows no attempt to change anything${soFar}.`}</p>;
  return (
    <section aria-label="Effects">
      <div className="row wrap">
        <h3>What it tried to change{soFar}</h3>
        <span className="muted">{plural(totals.effects, "effect")}</span>
        {areAllInferred && <Known as="inferred" />}
        <Link className="push" href={href({ view: "audit" })}>
          Audit record
        </Link>
      </div>
      <ul className="entries">
        {shown.map((effect) => (
          <Entry key={effect.event} effect={effect} marksBasis={!areAllInferred} />
        ))}
      </ul>
      {more}
    </section>
  );
}

const ENDINGS = { error: "Failed", waiting: "Waiting", running: "Running", unknown: "No result" };

function Entry({ effect, marksBasis }: { effect: Effect; marksBasis: boolean }): ReactNode {
  const { status, shortfall, reversibility, basis, approval } = effect;
  const event = useEvent(effect.event);
  return (
    <li>
      <div className="row wrap">
        <EventLink id={effect.event} />
        {status !== "ok" && <Badge tone={status === "error" ? "bad" : "warn"}>{ENDINGS[status]}</Badge>}
        {shortfall && <Badge tone="warn">{SHORTFALLS[shortfall].label} (inferred)</Badge>}
        {reversibility !== "unknown" && <Badge tone="plain">{reversibility}</Badge>}
        {marksBasis && basis === "inferred" && <Known as="inferred" />}
        {approval && <Badge tone={APPROVALS[approval][0]}>{APPROVALS[approval][1]}</Badge>}
        <SourceTally args={effect.arguments} />
      </div>
      <p className="muted clip">{event && eventLine(event)}</p>
    </li>
  );
}
