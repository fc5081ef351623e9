import {
  type Attribution,
  authorWords,
  capitalized,
  type Finding,
  oneLine,
  plural,
  type Suspect,
  stepName,
} from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { rounded } from "../../common/numbers.ts";
import type { NamedCause } from "../../judge/annotations/judgement.ts";
import { isLasting, isTrustedCheckpoint } from "../../judge/lasting.ts";
import type { Surface } from "../../judge/surface.ts";
import { walk } from "../../link/graph/graph.ts";
import { ending } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { type Event, ids, isRequest, isStep } from "../../read/event.ts";
import { type Citation, withCitations } from "../cited-links.ts";
import { type Retested, retested } from "../tested/suspects.ts";
import type { Test } from "../tested/tests.ts";
import { type JudgedCause, judgedCause, leadWithJudged } from "./judged-cause.ts";
import { leadWith } from "./named-cause.ts";
import { failureOf, pointsOf, type Ranked, rank } from "./rank.ts";
import { clueOf, originsIn } from "./signals/finding.ts";
import { FINDING } from "./signals/index.ts";
import type { Clue, Failure, Judged } from "./signals/signal.ts";

const MAX_SUSPECTS = 5;
/** With too small a lead, the first suspect is only a place to start. */
const CLEAR_LEAD = 1.2;

/** What is to be explained: a failure, a finding, or a step that somebody asked about. */
interface Subject extends Surface {
  finding?: Finding;
  isAsked?: boolean;
}

export function attribute(judged: Judged, subject: Subject, named?: NamedCause): Attribution {
  const { event: surface, reason, finding } = subject;
  const failure = failureOf(judged, surface);
  const isOwn = finding?.basis === "model";
  const all = isOwn ? [] : finding ? ledBy(finding, failure) : rank(failure);
  // The true cause may have shown only in what was erased.
  const clear = isClear(all, subject, failure) && !judged.gaps.has("content-erased");
  const said = judged.opinion && !named ? judgedCause(judged, judged.opinion, surface, finding) : undefined;
  // A guess does not displace proof, and what came after a step did not lead to it.
  const isOutweighed =
    (clear && !said?.isSure && !isOwn) || ((finding || subject.isAsked) && said && said.event.index > surface.index);
  const heard = isOutweighed ? undefined : said;
  const kept = withoutFiller(all, clear);
  const untested = heard ? leadWithJudged(heard, kept) : kept;
  const tested = retested(untested, judged.tests ?? [], surface, clear && !heard);
  const led = tested.ranked;
  // What was said of the first suspect no longer holds, if a test has put another first or counts against it.
  const isUpset = !named && (led[0]?.event !== untested[0]?.event || tested.doubt !== undefined);
  const opinion = isUpset ? undefined : heard;
  const isLikely = tested.isBorneOut || (!isUpset && (opinion?.isSure ?? clear));
  const ranked = named ? leadWith(named, led, MAX_SUSPECTS) : led.slice(0, MAX_SUSPECTS);
  const described = ranked.map(toSuspect);
  const run = withCitations(judged, citationsOf(described));
  const upstream = run === judged ? failure.upstream : walk(run, [surface], "causes");
  const suspects = described.map((suspect, at) => ({ ...suspect, path: pathFrom(ranked[at].event, upstream) }));
  if (named?.annotation.class) suspects[0].class = named.annotation.class;
  const [first] = ranked;
  const cause = first?.event;
  const steps = cause ? Math.max(0, (surface.step ?? run.steps.length) - (cause.step ?? 0)) : 0;
  const checkpoint = run.steps.findLast(
    (event) => isTrustedCheckpoint(event) && event.index < (cause ?? surface).index,
  );
  const tainted = cause ? walk(run, [cause], "impact").events : [];
  const verdictWords = (): string => {
    const showed = opening(run, subject);
    if (opinion) return isOwn ? showed : `${showed} ${inItsOpinion(opinion)}`;
    if (!isUpset && !(tested.lead && !clear && !named))
      return summarize(showed, subject, untested[0], clear, steps, named);
    return isLikely ? `${showed} It likely began at ${stepName(cause)}.` : `${showed} No clear cause.`;
  };
  return {
    surface: surface.id,
    surfaceReason: reason,
    verdict: named ? "named-cause" : isLikely ? "likely-cause" : "no-clear-cause",
    namedBy: named?.annotation.by,
    judgedBy: opinion?.model,
    testedOn: !named && tested.isBorneOut ? tested.lead?.ownModel : undefined,
    summary: [verdictWords(), ...testWords(tested)].join(" "),
    suspects,
    distance: cause ? { steps, edges: suspects[0].path.length > 0 ? suspects[0].path.length - 1 : null } : null,
    contaminated: ids(
      tainted.filter((event) => event !== cause && event !== surface).sort((a, b) => a.index - b.index),
    ),
    lastCheckpoint: checkpoint?.id ?? null,
    lastingEffects: ids(run.steps.slice(checkpoint?.step).filter(isLasting)),
  };
}

export function citationsOf(suspects: Omit<Suspect, "path">[]): Citation[] {
  return suspects.map(({ event, evidence, signals }) => ({ events: [event, ...evidence], rule: signals[0] }));
}

/** The step that a finding's own evidence points at, and then the other suspects that it depends on. */
function ledBy(finding: Finding, failure: Failure): Ranked[] {
  const others = rank({ ...failure, findings: failure.findings.filter((other) => other !== finding) });
  const clue = {
    ...clueOf(failure, finding, failure.surface, originsIn(others.flatMap(({ clues }) => clues))),
    signal: FINDING,
  };
  const same = others.find(({ clues }) => clues.some(({ event }) => event === clue.event));
  const known = same?.clues ?? [];
  // Where the fault came in earlier, the clue that shows so says most.
  const clues = clue.event !== failure.surface && known[0]?.isProof ? [...known, clue] : [clue, ...known];
  const rest = others.filter((other) => other !== same && failure.upstream.has(other.event));
  const points = Math.max(pointsOf(clue) + (same?.points ?? 0), rest[0]?.points ?? 0);
  return [{ event: clue.event, points, clues }, ...rest];
}

function isClear([first, second]: Ranked[], { event: surface, finding, isAsked }: Subject, failure: Failure): boolean {
  if (finding) return finding.severity !== "low";
  if (!first || first.points < CLEAR_LEAD * (second?.points ?? 0)) return false;
  const { event, clues } = first;
  // Nothing shows that a fault elsewhere in the run led to this step.
  if (isAsked && !failure.upstream.has(event)) return false;
  // An error after which the person had their say was not swallowed, and the run may have gone wrong in any other way.
  const wasAired = surface.status !== "error" && failure.steps.slice(event.step, surface.step).some(isRequest);
  return clues.some(({ isProof, signal }) => isProof && !(wasAired && signal.name === "unrecovered-error"));
}

/** Beside a likely cause, a suspect with less than this share of its points is not worth a look. */
const RIVAL = 0.2;

/** A finding and a signal may tell of one fault, in words that differ only in how they name the step. */
function isNews({ reason }: Clue, place: number, clues: Clue[]): boolean {
  return !clues.slice(0, place).some((earlier) => earlier.reason.endsWith(reason.slice(-Math.ceil(reason.length / 2))));
}

/** Beside a fault, where faults tend to lie says nothing. Beside any lead, nor does "it came before". */
function withoutFiller(ranked: Ranked[], isClear: boolean): Ranked[] {
  return ranked.flatMap((suspect, place) => {
    const hasFault = isClear || suspect.clues.some(({ signal }) => signal.showsFault);
    const clues = suspect.clues
      .filter(isNews)
      .filter(
        ({ signal: { name, showsFault } }) =>
          showsFault || name === "unlike-passing-runs" || (!hasFault && name !== "upstream"),
      );
    if (place === 0) return clues.length > 0 ? { ...suspect, clues } : suspect;
    return clues.length > 0 && !(isClear && suspect.points < RIVAL * ranked[0].points) ? { ...suspect, clues } : [];
  });
}

/** The innermost span under the surface that failed in other words, such as a database call inside a tool. */
function innerError({ events }: Run, surface: Event): Event | undefined {
  if (!isStep(surface)) return undefined;
  const inside = new Set<Event | undefined>([surface]);
  for (const event of events) if (event.kind === "other" && inside.has(event.parent)) inside.add(event);
  return [...inside].findLast((event) => event?.status === "error" && event.error && event.error !== surface.error);
}

function toSuspect({ event, points, clues }: Ranked): Omit<Suspect, "path"> {
  return {
    event: event.id,
    score: rounded(points / (points + 2), 2),
    reasons: clues.map(({ reason }) => capitalized(/[.!?]"$/.test(reason) ? reason : `${reason}.`)),
    signals: clues.map(({ signal }) => signal.name),
    class: clues.find((clue) => clue.class)?.class ?? "unknown",
    evidence: ids(unique(clues.flatMap((clue) => clue.evidence ?? []))),
  };
}

function pathFrom(suspect: Event, upstream: Failure["upstream"]): string[] {
  const path = upstream.has(suspect) ? [suspect] : [];
  for (let edge = upstream.linkTo(suspect); edge; edge = upstream.linkTo(edge.to)) path.push(edge.to);
  return ids(path);
}

function opening(run: Run, { event: surface, finding, isAsked }: Subject): string {
  if (finding) return finding.message;
  if (surface.status !== "error" && !isAsked)
    return `Marked as failed, with no error at its end (step ${surface.step ?? 0}).`;
  const inner = innerError(run, surface);
  return `${capitalized(stepName(surface))} ${ending(surface)}.${inner ? ` Inside it, ${stepName(inner)} ${ending(inner)}.` : ""}`;
}

function testWords({ lead, doubt, asides }: Retested): string[] {
  const named = ({ words, source }: Test): string => words.replace(/\bit\b/, () => stepName(source));
  return [lead, doubt, ...asides].flatMap((test) => (test ? `${capitalized(named(test))}.` : []));
}

function inItsOpinion({ model, event, reason, isSure }: JudgedCause): string {
  return `The judge ${oneLine(model, 100)} ${isSure ? "holds" : "is not sure, but suspects"} that it began at ${stepName(event)}. ${reason}`;
}

function summarize(
  showed: string,
  { event: surface, finding }: Subject,
  first: Ranked | undefined,
  clear: boolean,
  steps: number,
  named?: NamedCause,
): string {
  if (named) {
    const { cause, note } = named.annotation;
    const verb = cause === "confirmed" ? "confirmed" : "says";
    return `${showed} A person, ${authorWords(named.annotation)}, ${verb} that it began at ${stepName(named.event)}${note ? `: “${oneLine(note, 200)}”` : "."}`;
  }
  if (!first) return `${showed} The trace shows no cause.`;
  if (first.event === surface && finding) return showed;
  if (first.event === surface && surface.status === "error" && first.clues[0].signal.name === "unrecovered-error") {
    return `${showed} Nothing earlier in the trace explains it.`;
  }
  const place = first.event === surface ? "that same step" : stepName(first.event);
  // The finding has said what happened there.
  if (finding && clear && first.clues[0].signal === FINDING) return `${showed} It began at ${place}.`;
  if (!clear) return `${showed} No clear cause; look first at ${place}, where ${first.clues[0].reason}.`;
  return `${showed} It likely began at ${place}${steps > 0 ? `, ${plural(steps, "step")} earlier` : ""}, where ${first.clues[0].reason}.`;
}
