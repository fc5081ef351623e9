import { scoreWords, senderWords } from "@headwater/model";
import type { ReactNode } from "react";
import { Badge } from "../parts/badge.tsx";
import { useFirstFew } from "../parts/first-few.tsx";
import { moment } from "../words/format.ts";
import { EventLink } from "./event-link.tsx";
import { useRun } from "./run-context.ts";

/** The low ones first. */
export function Scores(): ReactNode {
  const scores = useRun().report.scores.toSorted((a, b) => Number(b.isLow) - Number(a.isLow));
  const [shown, more] = useFirstFew(scores, 5, "scores");
  if (scores.length === 0) return null;
  return (
    <section aria-label="Scores">
      <h3>Scores</h3>
      <ul className="entries">
        {shown.map((score) => (
          <li key={JSON.stringify(score)}>
            <div className="row wrap">
              <strong className="clip">{scoreWords(score)}</strong>
              {score.isLow && <Badge tone="bad">Low</Badge>}
              {score.event && <EventLink id={score.event} />}
              {senderWords(score.caller) && <bdi className="muted">From {senderWords(score.caller)}</bdi>}
              {score.at !== "0" && <span className="push muted">{moment(score.at)}</span>}
            </div>
            {score.explanation && <p className="annotation-note">{score.explanation}</p>}
          </li>
        ))}
      </ul>
      {more}
    </section>
  );
}
