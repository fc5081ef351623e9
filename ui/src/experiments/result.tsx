import {
  type ChatReply,
  callerName,
  capitalized,
  type Experiment,
  type FixTrial,
  isoTime,
  isSettled,
  oneLine,
  otherModelWords,
  otherSetupWords,
  plural,
  type StoredExperiment,
  spendWords,
  triesWords,
  verdictWords,
} from "@headwater/model";
import type { ReactNode } from "react";
import { Badge } from "../parts/badge.tsx";
import { Known } from "../parts/provenance.tsx";
import { Limits } from "./plan.tsx";

export function Result({ stored: { at, by, result } }: { stored: StoredExperiment }): ReactNode {
  return (
    <article className="experiment" aria-label={"change" in result ? "Result of a fix" : "Result of an experiment"}>
      <p>
        {isSettled(result) ? <Known as="tested" /> : <Badge tone="warn">no conclusion</Badge>}{" "}
        {otherSetupWords(result) && (
          <Badge tone="warn">{otherModelWords(result) ? "on another model" : "at another temperature"}</Badge>
        )}{" "}
        <strong>{result.sentence}</strong>
      </p>
      {"change" in result ? <Sides trial={result} /> : <Counts experiment={result} />}
      {result.stopped && (
        <p className="notice" data-tone="warn">
          It stopped early. {result.stopped}
        </p>
      )}
      <Limits gaps={result.gaps} />
      <p className="muted">
        Started by {callerName(by)}, and ended at {isoTime(at).slice(0, 16).replace("T", " ")} UTC. Asked {result.model}
        : {spendWords(result.spent)}.
      </p>
    </article>
  );
}

function Counts({ experiment: { baseline, sources } }: { experiment: Experiment }): ReactNode {
  return (
    <table>
      <thead>
        <tr>
          <th>Removed from the prompt</th>
          <th>Same action</th>
          <th>Verdict</th>
        </tr>
      </thead>
      <tbody>
        <tr>
          <th scope="row">Nothing</th>
          <td>{triesWords(baseline)}</td>
          <td />
        </tr>
        {sources.flatMap((source) => [
          <tr key={source.event} data-verdict={source.verdict}>
            <th scope="row">
              {capitalized(source.name)}
              {source.alternatives.length > 0 && ", with what would do in its place"}
            </th>
            <td>{triesWords(source.without)}</td>
            <td>{verdictWords(source, sources)}</td>
          </tr>,
          ...source.passages.map(({ text, without, verdict }) => (
            <tr key={source.event + text} data-verdict={verdict}>
              <th scope="row" className="passage-row">
                Only <q>{text}</q>
              </th>
              <td>{triesWords(without)}</td>
              <td>{verdict}</td>
            </tr>
          )),
        ])}
      </tbody>
    </table>
  );
}

const ENDS = {
  answered: "",
  departed: "The recording has no result for this call.",
  limit: "The replay stopped here.",
};
const MOST_PATHS = 3;

function Sides({ trial: { change, before, after } }: { trial: FixTrial }): ReactNode {
  return (
    <div className="sides">
      <Side title="As recorded" side={before} />
      <Side title={`With ${change}`} side={after} />
    </div>
  );
}

function Side({ title, side }: { title: string; side: FixTrial["before"] }): ReactNode {
  const { paths } = side;
  return (
    <section aria-label={title}>
      <p>
        <strong>{title}</strong>: the same action in {triesWords(side)}
      </p>
      {paths.slice(0, MOST_PATHS).map(({ samples, replies, end }) => (
        <div key={JSON.stringify([replies, end])}>
          <p className="muted">{plural(samples, "try", "tries")}</p>
          <pre>{replies.map(replyText).join("\n\n")}</pre>
          {ENDS[end] && <p className="muted">{ENDS[end]}</p>}
        </div>
      ))}
      {paths.length > MOST_PATHS && <p className="muted">and {plural(paths.length - MOST_PATHS, "other way")}</p>}
    </section>
  );
}

function replyText({ text, calls }: ChatReply): string {
  const made = calls.map((call) => `${call.name} ${JSON.stringify(call.arguments ?? {})}`);
  return (made.length > 0 ? made : [text]).map((line) => oneLine(line, 400)).join("\n");
}
