import { type Attribution, clearCause, FAILURE_CLASSES, type Suspect, scoreOrChoice } from "@headwater/model";
import type { ReactNode } from "react";
import { FactsList } from "../parts/facts-list.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import { EventLink, EventLinks } from "../run/event-link.tsx";

const cited = (ids: string[]): ReactNode => ids.length > 0 && <EventLinks ids={ids} />;

/** Folded where a cause stands out, since the summary has given its reason. */
export function Suspects({ attribution }: { attribution: Attribution }): ReactNode {
  const { suspects, namedBy, judgedBy, testedOn, contaminated, lastingEffects, lastCheckpoint } = attribution;
  const [ranked, more] = useFirstFew(suspects, 3, "suspects");
  const isClear = clearCause(attribution) !== undefined;
  if (suspects.length === 0) return null;
  return (
    <section aria-label="Suspects">
      <details open={!isClear}>
        <summary>
          <h3>
            {isClear ? `Why this cause${suspects.length > 1 ? ", and other suspects" : ""}` : "Where to look first"}
          </h3>
        </summary>
        <ol className="entries">
          {ranked.map((suspect, place) => (
            <Entry key={suspect.event} suspect={suspect} isNamed={place === 0 && namedBy !== undefined} />
          ))}
        </ol>
        {more}
        <FactsList
          facts={{
            "Depends on the first": cited(contaminated),
            "A rollback would leave": cited(lastingEffects),
            "Last checkpoint": cited(lastCheckpoint ? [lastCheckpoint] : []),
          }}
        />
        <p className="muted">
          Suspects are inferred{judgedBy && ", and the first is a model's choice"}
          {testedOn && ", and an experiment bears out the first"}
          {namedBy && ", but for the first, which a person chose"}. Scores rank them, and are not probabilities.
        </p>
      </details>
    </section>
  );
}

/** A step that a person named is given no class or score here, as they would pass for that person's. */
function Entry({ suspect, isNamed }: { suspect: Suspect; isNamed: boolean }): ReactNode {
  return (
    <li>
      <div className="row wrap">
        <EventLink id={suspect.event} />
        {!isNamed && suspect.class !== "unknown" && <span className="muted">{FAILURE_CLASSES[suspect.class]}</span>}
        {!isNamed && <span className="push muted figure">{scoreOrChoice(suspect)}</span>}
      </div>
      <ul className="reasons">
        {suspect.reasons.map((reason) => (
          <li key={reason}>{reason}</li>
        ))}
      </ul>
      <FactsList facts={{ Evidence: cited(suspect.evidence), Path: suspect.path.length > 2 && cited(suspect.path) }} />
    </li>
  );
}
