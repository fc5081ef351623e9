import {
  type Attribution,
  certaintyOf,
  classOfCause,
  clearCause,
  type Diagnosis,
  type Exhibit,
  FAILURE_CLASSES,
  type Finding,
  findingTitle,
  isUnfinished,
} from "@headwater/model";
import type { Analysis } from "../../analysis.ts";
import { unique } from "../../common/collections.ts";
import type { Run } from "../../link/run.ts";
import { type Event, isAction, isEffect, isRequest } from "../../read/event.ts";
import { describeOutcome, finalAnswer } from "../describe-run.ts";
import { marksIn, passagesOf } from "./passages.ts";

const MOST_CITED = 4;

type Cited = [part: Exhibit["parts"][number], event: Event | undefined];

export function diagnose(analysis: Analysis): Diagnosis {
  const { linked: run } = analysis;
  const failure = analysis.attribution();
  const finding = failure ? undefined : analysis.worst();
  const attribution = finding?.events[0]
    ? analysis.blame({ event: finding.events[0], finding: finding.rule })
    : failure;
  const heading = failure
    ? ofFailure(failure, analysis)
    : finding
      ? ofFinding(finding, attribution)
      : ofSoundRun(analysis);
  const summary = attribution?.summary ?? finding?.message ?? describeOutcome(run);
  const reasons = attribution?.namedBy ? [] : (attribution?.suspects[0]?.reasons ?? []);
  const marks = heading.problem ? marksIn([summary, ...reasons], finding?.quotes?.map(({ text }) => text) ?? []) : [];
  return {
    ...heading,
    summary,
    finding: finding ?? null,
    attribution,
    evidence: exhibits(run, attribution ? citedBy(run, attribution, finding) : mainSteps(run), marks),
    marks,
  };
}

type Heading = Pick<Diagnosis, "problem" | "title" | "certainty">;

function ofFailure(attribution: Attribution, analysis: Analysis): Heading {
  const { namedBy, judgedBy, testedOn } = attribution;
  const cause = clearCause(attribution);
  if (!cause)
    return { problem: "failure", title: "The run failed, and the trace shows no clear cause", certainty: null };
  const kind = classOfCause(attribution, namedBy ? analysis.report().annotations : []);
  return {
    problem: "failure",
    title: kind === "unknown" ? "The run failed" : FAILURE_CLASSES[kind],
    certainty: namedBy ? "person" : testedOn ? "tested" : judgedBy ? "model" : "inferred",
  };
}

function ofFinding(finding: Finding, attribution: Attribution | null): Heading {
  // An experiment that points at another source does not bear the finding out.
  const isTested = attribution?.testedOn && finding.events.includes(attribution.suspects[0].event);
  return { problem: "finding", title: findingTitle(finding), certainty: isTested ? "tested" : certaintyOf(finding) };
}

/** Finding nothing says little of a run that did not complete, or that was not seen. */
function ofSoundRun({ described: { status }, linked: { gaps }, summary }: Analysis): Heading {
  const titled = (title: string): Heading => ({ problem: null, title, certainty: null });
  if (gaps.has("nothing-read")) return titled("No step could be read from this trace");
  if (gaps.has("content-erased")) return titled("Part of this run was erased");
  if (summary().hasLowScore) return titled("The run has a low score, and no rule found why");
  if (isUnfinished(status)) return titled("No problem found so far");
  if (status === "lost" || status === "unknown") return titled("The trace does not show how this run ended");
  return titled(status === "completed" ? "No problem found" : `The run ended as ${status.replace("-", " ")}`);
}

function citedBy(run: Run, attribution: Attribution, finding: Finding | undefined): Cited[] {
  const [suspect] = attribution.suspects;
  const [first, symptom] = [run.withId(suspect?.event ?? ""), run.withId(attribution.surface)];
  const others = new Set([...(finding?.events ?? []), ...(attribution.namedBy ? [] : (suspect?.evidence ?? []))]);
  for (const event of [first, symptom]) others.delete(event?.id ?? "");
  return [
    ["request", (first ?? symptom)?.request],
    [clearCause(attribution) ? "cause" : "suspect", first],
    ...[...others].slice(0, MOST_CITED).map((id): Cited => ["evidence", run.withId(id)]),
    ["symptom", symptom],
    ["answer", finalAnswer(run)],
  ];
}

/** The request, the last effects and the answer. Of a run that changed nothing, its last calls, or else its last step. */
function mainSteps(run: Run): Cited[] {
  const [effects, calls, answer] = [run.where(isEffect), run.where(isAction), finalAnswer(run)];
  const others = calls.length > 0 || answer ? calls : run.steps.slice(-1);
  const work = (effects.length > 0 ? effects : others).slice(-MOST_CITED);
  return [
    ["request", run.where(isRequest)[0]],
    ...work.flatMap((event): Cited[] => (isRequest(event) ? [] : [[event.effect ? "effect" : "step", event]])),
    ["answer", answer],
  ];
}

function exhibits(run: Run, cited: Cited[], marks: string[]): Exhibit[] {
  const events = unique(cited.map(([, event]) => event)).sort((a, b) => a.index - b.index);
  const quoted = events.map((event) => passagesOf(event, marks, run.policy));
  const texts = quoted.map((passages) => JSON.stringify(passages));
  return events.map((event, at) => ({
    event: run.shown(event),
    parts: cited.flatMap(([part, other]) => (other === event ? part : [])),
    passages: quoted[at],
    sameAs: (quoted[at].length > 0 && events.slice(0, at)[texts.indexOf(texts[at])]?.step) || null,
  }));
}
