import { Known } from "../parts/provenance.tsx";
import "./why.css";
import { type Hop, type RunEvent, type Statement, WHY_PARTS } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useTrail, useWhy } from "../api/windows.ts";
import { Experiments } from "../experiments/experiments.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import { Loaded } from "../parts/states.tsx";
import { EventLinks } from "../run/event-link.tsx";
import { Gaps } from "../run/gaps.tsx";
import { useRun } from "../run/run-context.ts";
import { WhatIf } from "../slice/what-if.tsx";
import { ArgumentsTable } from "./arguments-table.tsx";
import { HopLink } from "./hop-link.tsx";

export function WhyReport({ event }: { event: RunEvent }): ReactNode {
  const { report, href } = useRun();
  const hops = useTrail(report, [event.id]);
  return (
    <Loaded query={useWhy(report, event.id)} what="the explanation">
      {(why) => (
        <>
          <p>{why.summary}</p>
          <p className="row wrap why-actions">
            <Link href={href({ view: "audit", of: event.id })}>Open as a record to print</Link>
            <WhatIf event={event.id} />
          </p>
          {event.step !== undefined && event.kind !== "input" && <Experiments key={event.id} event={event.id} />}
          <Gaps gaps={why.gaps} />
          {why.arguments.length > 0 && <ArgumentsTable args={why.arguments} />}
          {hops.length > 0 && <Trail hops={hops} />}
          {WHY_PARTS.map(([part, title]) => (
            <Part key={part} title={title} about={why.event} statements={why[part].statements} />
          ))}
        </>
      )}
    </Loaded>
  );
}

function Trail({ hops }: { hops: Hop[] }): ReactNode {
  return (
    <section aria-label="From other runs">
      <h3>From other runs</h3>
      <ul className="statements">
        {hops.map((hop) => (
          <li key={hop.text}>
            {hop.text} <Known as="inferred" /> <HopLink hop={hop} />
          </li>
        ))}
      </ul>
    </section>
  );
}

interface PartProps {
  title: string;
  about: string;
  statements: Statement[];
}

export function Part({ title, about, statements }: PartProps): ReactNode {
  const [shown, more] = useFirstFew(statements, 10);
  if (statements.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <ul className="statements">
        {shown.map(({ text, events, inferred }) => (
          <li key={text}>
            {text} {inferred && <Known as="inferred" />} <EventLinks ids={events.filter((id) => id !== about)} />
          </li>
        ))}
      </ul>
      {more}
    </section>
  );
}
