import "./blast.css";
import { clearCause, type Report } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useFirstFew } from "../parts/first-few.tsx";
import { searchOf } from "../url/search.ts";
import { type BlastSource, subjectText } from "./subject.ts";

/** A longer one is prose, which another run would hardly repeat to the letter. */
const LONGEST_VALUE = 100;

/** The values, resources and tools of a run's likely cause and of its evidence, each a way into a blast radius. */
export function BlastLinks({ report, note }: { report: Report; note?: string }): ReactNode {
  const [shown, more] = useFirstFew(subjectsOf(report), 4, "blast links");
  if (shown.length === 0) return null;
  return (
    <section aria-label="Blast radius">
      <h3>Blast radius: which other runs used the same?</h3>
      {note && <p className="muted">{note}</p>}
      <ul className="blast-links">
        {shown.map((subject) => (
          <li key={searchOf(subject)}>
            <Link href={`/blast-radius${searchOf(subject)}`}>Runs that {subjectText(subject)}</Link>
          </li>
        ))}
      </ul>
      {more}
    </section>
  );
}

function subjectsOf({ attribution, events, effects }: Report): BlastSource[] {
  const cause = clearCause(attribution);
  if (!cause) return [];
  const involved = [cause.event, ...cause.evidence].flatMap((id) => events.find((event) => event.id === id) ?? []);
  const taken = effects
    .flatMap((effect) => effect.arguments)
    .filter(({ principal, origin }) => principal === "third-party" && involved.some(({ id }) => id === origin));
  const subjects: BlastSource[] = [
    ...taken.map(({ value }) => ({ value: `${value}` })).filter(({ value }) => value.length <= LONGEST_VALUE),
    ...involved.flatMap(({ reads = [] }) => reads.map(({ id, version }) => ({ resource: id, version }))),
    ...involved.filter(({ kind }) => kind === "tool").map(({ name }) => ({ tool: name })),
    ...(involved[0]?.writes ?? []).map(({ id, version }) => ({ resource: id, version })),
  ];
  return [...new Map(subjects.map((subject) => [searchOf(subject), subject])).values()];
}
