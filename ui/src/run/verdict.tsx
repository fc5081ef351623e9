import { type Attribution, capitalized, clearCause, FAILURE_CLASSES, plural, scoreOrChoice } from "@headwater/model";
import type { ReactNode } from "react";
import { BlastLinks } from "../blast/blast-links.tsx";
import { Badge } from "../parts/badge.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import { eventLine } from "@headwater/model";
import type { Tone } from "../words/tone.ts";
import { EventLink, EventLinks } from "./event-link.tsx";
import { useRun } from "./run-context.ts";

export function Verdict({ attribution }: { attribution: Attribution }): ReactNode {
  const { suspects, distance, contaminated, lastingEffects, lastCheckpoint } = attribution;
  const { report } = useRun();
  const [ranked, moreSuspects] = useFirstFew(suspects, 3, "suspects");
  const cause = clearCause(attribution);
  return (
    <>
      <div className="ends">
        <End
          title={`Where ${attribution.namedBy ? "a person says it" : attribution.judgedBy ? "the judge says it" : "it likely"} began`}
          tone={cause ? "warn" : "plain"}
          event={cause?.event}
        >
          {cause ? (
            <>
              {cause.class !== "unknown" && `${FAILURE_CLASSES[cause.class]}. `}
              {distance &&
                (distance.steps > 0
                  ? `It showed ${plural(distance.steps, "step")} later.`
                  : "It showed at the same step.")}
            </>
          ) : (
            <>The trace shows no clear cause. {suspects.length > 0 && "The suspects below are only places to look."}</>
          )}
        </End>
        <End title="Where it showed" tone="bad" event={attribution.surface}>
          {capitalized(attribution.surfaceReason)}.
        </End>
      </div>
      <BlastLinks report={report} />
      {suspects.length > 0 && (
        <section aria-label="Suspects">
          <h3>Suspects</h3>
          <ol className="entries">
            {ranked.map((suspect, place) => (
              <li key={suspect.event}>
                <div className="row wrap">
                  <span className="muted">{place + 1}.</span>
                  <EventLink id={suspect.event} />
                  {suspect.class !== "unknown" && (
                    <Badge tone="plain" title={`Class: ${suspect.class}`}>
                      {FAILURE_CLASSES[suspect.class]}
                    </Badge>
                  )}
                  <span className="push muted figure">{scoreOrChoice(suspect)}</span>
                </div>
                <ul className="reasons">
                  {suspect.reasons.map((reason) => (
                    <li key={reason}>{reason}</li>
                  ))}
                </ul>
                <dl className="facts-list indented">
                  <Cited term="Evidence" ids={suspect.evidence} />
                  <Cited term="Path" ids={suspect.path.length > 1 ? suspect.path : []} />
                </dl>
              </li>
            ))}
          </ol>
          {moreSuspects}
          <p className="muted">
            Suspects are inferred{attribution.judgedBy && ", and the first is a model's choice"}. Scores rank them, and
            are not probabilities.
          </p>
        </section>
      )}
      {(contaminated.length > 0 || lastingEffects.length > 0 || lastCheckpoint) && (
        <section aria-label="What else it touched">
          <h3>What else it touched</h3>
          <dl className="facts-list">
            <Cited term="Depends on suspect 1" ids={contaminated} />
            <Cited term="A rollback would leave" ids={lastingEffects} />
            <Cited term="Last checkpoint" ids={lastCheckpoint ? [lastCheckpoint] : []} />
          </dl>
        </section>
      )}
    </>
  );
}

function End(props: { title: string; tone: Tone; event: string | undefined; children: ReactNode }): ReactNode {
  const event = useRun().events.get(props.event ?? "");
  return (
    <section className="end" data-tone={props.tone} aria-label={props.title}>
      <h3>{props.title}</h3>
      {event && <EventLink id={event.id} />}
      {event && <p className="excerpt">{eventLine(event)}</p>}
      <p>{props.children}</p>
    </section>
  );
}

function Cited({ term, ids }: { term: string; ids: string[] }): ReactNode {
  if (ids.length === 0) return null;
  return (
    <>
      <dt>{term}</dt>
      <dd>
        <EventLinks ids={ids} />
      </dd>
    </>
  );
}
