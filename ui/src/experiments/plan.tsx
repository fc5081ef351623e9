import { capitalized, type ReplayGap, type ReplayTerms, spendWords } from "@headwater/model";
import type { ReactNode } from "react";
import { useMay } from "../api/session.ts";
import { Loaded } from "../parts/states.tsx";
import { useRun } from "../run/run-context.ts";
import { type Asked, usePlan } from "./api.ts";

export interface Offer {
  terms: ReplayTerms | null;
  isStarting: boolean;
  onStart(asked: Asked): void;
}

/** What an experiment would do and cost, before anything is spent. */
export function Plan({ asked, terms, isStarting, onStart }: Offer & { asked: Asked }): ReactNode {
  const maySpend = useMay("review");
  const { run } = useRun().report;
  return (
    <Loaded query={usePlan(run, asked)} what="the expected cost">
      {({ replayable, gaps, model, action, sources, expected, most }) =>
        replayable ? (
          <div className="plan">
            {!terms && <NoModel />}
            {terms && !maySpend && <p className="muted">Only a reviewer or an admin can start an experiment.</p>}
            <p>
              This asks {model || "the model"} the recorded prompt again, and counts how often it {action},{" "}
              {asked.fix ? "before and after the fix" : "with and without each of these"}. No tool is run.
            </p>
            {sources.length > 0 && (
              <ul>
                {sources.map(({ event, name, reason }) => (
                  <li key={event}>
                    {capitalized(name)} <span className="muted">({reason})</span>
                  </li>
                ))}
              </ul>
            )}
            <Limits gaps={gaps} />
            <p>
              <strong>Expect about {spendWords(expected)}.</strong> The most is {spendWords(most)}.
            </p>
            {terms && maySpend && (
              <p>
                <button type="button" className="primary" disabled={isStarting} onClick={() => onStart(asked)}>
                  Run the experiment
                </button>
              </p>
            )}
          </div>
        ) : (
          <Unreplayable gaps={gaps} />
        )
      }
    </Loaded>
  );
}

function NoModel(): ReactNode {
  return (
    <p className="notice" data-tone="warn">
      This server has no model to ask. Start it with <code>HEADWATER_REPLAY_URL</code>,{" "}
      <code>HEADWATER_REPLAY_MODEL</code> and <code>HEADWATER_REPLAY_KEY</code>, or set them for{" "}
      <code>headwater experiment</code> on your own machine.
    </p>
  );
}

export function Unreplayable({ gaps }: { gaps: ReplayGap[] }): ReactNode {
  return (
    <p className="notice" data-tone="warn">
      This step cannot be replayed. {gaps.flatMap(({ blocking, message }) => (blocking ? message : [])).join(" ")}
    </p>
  );
}

export function Limits({ gaps }: { gaps: ReplayGap[] }): ReactNode {
  if (gaps.length === 0) return null;
  return (
    <ul className="muted" aria-label="Limits of this replay">
      {gaps.map(({ message }) => (
        <li key={message}>{message}</li>
      ))}
    </ul>
  );
}
