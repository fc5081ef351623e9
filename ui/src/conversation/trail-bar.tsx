import { doubtWords, plural, type Trail } from "@headwater/model";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useConversationAround } from "../api/windows.ts";
import { useFirstFew } from "../parts/first-few.tsx";
import { Known } from "../parts/provenance.tsx";
import { EventLink } from "../run/event-link.tsx";
import { useRun } from "../run/run-context.ts";
import { GroundingBadge } from "../why/arguments-table.tsx";
import { sourceText } from "../words/events.ts";
import { GROUNDINGS } from "../words/grounding.ts";

export type ChosenTrail = Trail & { id: string };

export function useChosenTrail(): ChosenTrail | undefined {
  const { report, view } = useRun();
  const [, step, id] = /^(\d{1,9}):(.+)$/s.exec(view.value ?? "") ?? [];
  const { trails = {} } = useConversationAround(report, step ? Number(step) : undefined).data ?? {};
  return Object.hasOwn(trails, id) ? { ...trails[id], id } : undefined;
}

export function TrailBar({ chosen }: { chosen: ChosenTrail | undefined }): ReactNode {
  return (
    <section className="trail-bar" aria-label="The chosen value" aria-live="polite">
      {chosen ? (
        <TrailFacts key={chosen.id} trail={chosen} />
      ) : (
        <p className="muted">Choose an underlined value to light up where it came from and where it went.</p>
      )}
    </section>
  );
}

function TrailFacts({ trail }: { trail: Trail }): ReactNode {
  const { href } = useRun();
  const { value, grounding, origin, alternatives, derivation, usedBy, uses } = trail;
  const [users, more] = useFirstFew(usedBy, 8);
  return (
    <>
      <p className="row">
        <mark className="clip">{value}</mark>
        <GroundingBadge grounding={grounding} />
        <Known as="inferred" />
        <Link className="push" href={href({ value: undefined })}>
          Clear
        </Link>
      </p>
      <dl className="facts-list">
        <dt>Came from</dt>
        <dd className="event-links">
          {derivation ? (
            <>
              <code>{derivation.expression}</code>, with values from{" "}
              {[...new Set(derivation.origins)].map((id) => (
                <EventLink key={id} id={id} words={sourceText} />
              ))}
            </>
          ) : (
            <>
              {grounding !== "copied" && `${GROUNDINGS[grounding].meaning} `}
              {grounding !== "unknown" && origin && <EventLink id={origin} words={sourceText} />}
              {alternatives && `${doubtWords(alternatives)}: `}
              {alternatives?.map((id) => (
                <EventLink key={id} id={id} words={sourceText} />
              ))}
            </>
          )}
        </dd>
        <dt>Went to</dt>
        <dd className="event-links">
          {users.map((id) => (
            <EventLink key={id} id={id} />
          ))}
          {more || (uses > usedBy.length && `and ${plural(uses - usedBy.length, "later step")}`)}
        </dd>
      </dl>
    </>
  );
}
