import {
  type Attribution,
  type BlameQuery,
  type Diff,
  type Effect,
  type EventDetail,
  type Finding,
  isAnnotation,
  isDismissed,
  isNote,
  NotFoundError,
  type Policy,
  type Report,
  type RunEdge,
  type RunEvent,
  type RunExperiments,
  type RunFacts,
  type RunSummary,
  type Slice,
  type SliceQuery,
  type Spectrum,
  type TraceRecord,
  type Why,
} from "@headwater/model";
import { attribute, citationsOf } from "./answer/attribution/attribute.ts";
import { blame } from "./answer/attribution/blame.ts";
import { withCitations } from "./answer/cited-links.ts";
import { describeOutcome, describeRun } from "./answer/describe-run.ts";
import { diff } from "./answer/diff/diff.ts";
import { type Outline, outline } from "./answer/diff/outline.ts";
import { expansion } from "./answer/expansion/expansion.ts";
import { worstFinding } from "./answer/facts/attention.ts";
import { facts, versionOf } from "./answer/facts/facts.ts";
import { markSteps, type StepMark, stepsChanged } from "./answer/facts/step-mark.ts";
import { findEvent } from "./answer/find-event.ts";
import { horizon } from "./answer/horizon/horizon.ts";
import { hasPassed, measure } from "./answer/measures/measures.ts";
import { type Trial, traitKeys } from "./answer/measures/traits.ts";
import { slicer } from "./answer/slices/slice.ts";
import { testedEdges, testsOf } from "./answer/tested/tests.ts";
import { why } from "./answer/why/why.ts";
import { count, flatMap, lazyMap, unique } from "./common/collections.ts";
import { once } from "./common/once.ts";
import { withFeedback } from "./judge/annotations/feedback.ts";
import { judgementOf } from "./judge/annotations/judgement.ts";
import { readAnnotations } from "./judge/annotations/records.ts";
import { hasLowScore, placeScores, type SentScore, scoresIn } from "./judge/annotations/scores.ts";
import { Drifting } from "./judge/drift/drift.ts";
import { readExperiments } from "./judge/experiments.ts";
import { findings } from "./judge/findings/index.ts";
import { silenceUntilOverdue } from "./judge/findings/missed-wake-up.ts";
import { latestOpinion } from "./judge/opinions/records.ts";
import { borneOut, reviewOf } from "./judge/opinions/verify.ts";
import { standingOf } from "./judge/run-status.ts";
import { findSurface } from "./judge/surface.ts";
import { shortfallOf } from "./link/actions/remainder.ts";
import { authorityOf } from "./link/authority/standing.ts";
import { runUsage } from "./link/cost/usage.ts";
import { GrowingRun, type RunOptions } from "./link/growing-run.ts";
import type { Run } from "./link/run.ts";
import { distinct } from "./link/surveys.ts";
import { toRunEvent } from "./link/to-run-event.ts";
import { argumentsOf } from "./link/values/arguments.ts";
import { toRunEdge } from "./read/edge.ts";
import { type Event, isAction, isEffect, isError, isStep } from "./read/event.ts";

/**
 * Raise it whenever the same records would give another answer, so that stored summaries are rebuilt, and bundles that
 * were exported earlier do not fail to verify.
 */
export const ANALYZER_VERSION = 7;

/** What an analysis goes by, besides the run's own records. */
interface Circumstances {
  /** The outcome was wrong, even if nothing raised an error. */
  failed?: boolean;
  /** How long ago the run's last record was received. By default, long ago. */
  silenceMs?: number;
  /** What other runs of the same task did, as evidence of where this one went wrong. */
  spectrum?: Spectrum;
}

export type AnalyzeOptions = Circumstances & Omit<RunOptions, "tail">;

/** Enough for the spans that an exporter sends out of order, and for a round's span, which comes after its steps. */
const TAIL = 256;

/** What the questions of `questions.ts` are answered from. An event is named by its id, its step number or its name. */
export interface Analysis {
  linked: Run;
  described: Report["run"];
  findings(): Finding[];
  /** The finding for which the run needs attention, if it does. */
  worst(): Finding | undefined;
  attribution(): Attribution | null;
  /** By default, the same, or else that of the worst finding. */
  blame(query: BlameQuery): Attribution | null;
  report(): Report;
  /** The same, but that its longest lists are made as they are read, once, and so need not all be in memory. */
  lazyReport(): Omit<Report, "events" | "edges"> & { events: Iterable<RunEvent>; edges: Iterable<RunEdge> };
  summary(): RunSummary;
  /** What questions across runs need to know of this one. */
  facts(since?: StepMark): RunFacts;
  /** Given to `facts` of a later analysis by the same follower, it leaves out the steps that have not changed. */
  mark(): StepMark;
  /** What this run adds to the `spectrum` of others. */
  trial(): Trial;
  outline(): Outline;
  /** This run is A. */
  diff(other: Outline): Diff;
  /** By default, about the last effect. */
  why(event?: string): Why;
  /** By default, the causes of the failure, or else of the last effect. */
  slice(query: SliceQuery): Slice;
  event(event: string): EventDetail;
  experiments(): Pick<RunExperiments, "experiments" | "erased">;
  /** Of the policies that were given, the one that applies. */
  policy: Policy | undefined;
  /** The silence at which the answers would change with no new record. */
  changesAtSilenceMs: number | null;
}

/** The answers do not depend on the order of the records, or on how often each was delivered. */
export function analyze(runId: string, records: TraceRecord[], options: AnalyzeOptions = {}): Analysis {
  return follow(runId, { ...options, tail: Infinity })(records, options);
}

/** Takes the records that are new, and gives the analysis of all so far. It holds until the next call. */
export type Follower = (records: TraceRecord[], circumstances?: Circumstances) => Analysis;

/** For a run that is still going. Its answers are those of `analyze`, at a cost that follows what was added. */
export function follow(runId: string, options: Partial<RunOptions> = {}): Follower {
  const run = new GrowingRun({ tail: TAIL, ...options });
  const notes: TraceRecord[] = [];
  const scores: SentScore[] = [];
  return (records, circumstances = {}) => {
    for (const record of records) scores.push(...scoresIn(record));
    notes.push(...records.filter(isNote));
    const recorded = records.filter((record) => !isNote(record));
    return analysisOf(runId, run.add(recorded), notes, scores, circumstances);
  };
}

function analysisOf(
  runId: string,
  run: Run,
  notes: TraceRecord[],
  scores: SentScore[],
  options: Circumstances,
): Analysis {
  const { events, steps } = run;
  const annotations = readAnnotations(notes.filter(isAnnotation));
  const latest = latestOpinion(notes);
  const opinion = latest && borneOut(latest, run);
  const judgement = judgementOf(annotations, events);
  const outcome = options.failed ? "failed" : judgement.outcome;
  const surface = outcome === "good" ? undefined : findSurface(run, outcome === "failed");
  const { silenceMs = Number.POSITIVE_INFINITY } = options;
  const { status, changesAtSilenceMs } = standingOf(run, surface !== undefined, silenceMs);
  const described = describeRun(runId, run, outcome === "good" && status === "failed" ? "completed" : status);
  if (described.traceIds.length === 0) described.traceIds = unique(scores.map(({ traceId }) => traceId)).sort();
  const drifted = once(() => new Drifting(run));
  const found = once(() => withFeedback(findings({ ...run, drift: drifted(), silenceMs, opinion }), annotations));
  // The judge only adds its own findings, and its lead in blame. The graph, the measures and the incident stay.
  const shown = once(() => found().filter(({ basis }) => basis !== "model"));
  const judged = once(() => withCitations({ ...run, findings: found(), spectrum: options.spectrum, opinion }, shown()));
  const byEvidence = once(() =>
    surface ? attribute({ ...judged(), opinion: undefined }, surface, judgement.cause) : null,
  );
  // Experiments add their links and their say in blame. The findings, the measures and the incident stay.
  const stored = readExperiments(notes);
  const tests = once(() => testsOf(run, stored.experiments));
  const tested = once(() =>
    tests().length > 0 ? withCitations({ ...judged(), tests: tests() }, [], testedEdges(tests())) : judged(),
  );
  const attribution = once(() =>
    surface && (opinion || tests().length > 0) ? attribute(tested(), surface, judgement.cause) : byEvidence(),
  );
  const review = opinion && reviewOf(opinion, run, surface?.event);
  // A person who says that the outcome was good has looked.
  const worst = once(() => (outcome === "good" ? undefined : worstFinding(found(), described.status)));
  const graph = once(() => withCitations(tested(), citationsOf(byEvidence()?.suspects ?? [])));
  const slices = once(() => slicer(graph(), () => surface?.event ?? lastEffect(run)));
  const mark = once(() => markSteps(graph(), versionOf(run), found()));
  const failure = (): { cause: Event; surface: Event } | undefined => {
    const cause = events.find(({ id }) => id === byEvidence()?.suspects[0]?.event);
    return surface && cause && { cause, surface: surface.event };
  };
  const reportWith = <Events, Edges>(events: Events, edges: Edges) => ({
    run: described,
    events,
    edges,
    effects: effectsOf(run),
    unclassifiedTools: run.unclassifiedTools,
    attribution: attribution(),
    usage: run.survey(runUsage).total(),
    expansion: expansion(run),
    horizon: horizon(run, failure()),
    drift: drifted().report(),
    findings: found(),
    gaps: run.gaps.list(),
    annotations,
    review: review ?? null,
    scores: placeScores(run, scores),
  });

  return {
    linked: run,
    described,
    findings: found,
    worst,
    attribution,
    blame: (query) => blame(tested(), query, attribution),
    policy: run.policy,
    changesAtSilenceMs: changesAtSilenceMs ?? silenceUntilOverdue(run, silenceMs),
    report: () => reportWith(events.map(run.shown), graph().edges().map(toRunEdge)),
    lazyReport: () => reportWith(lazyMap(events, toRunEvent), lazyMap(graph().edges(), toRunEdge)),
    summary: () => ({
      ...described,
      attention: worst()?.severity,
      headline:
        attribution()?.summary ??
        worst()?.message ??
        (events.length === 0 && scores.length > 0 ? ONLY_SCORES : describeOutcome(run)),
      hasLowScore: hasLowScore(run, scores, annotations),
      review,
      counts: {
        events: events.length,
        steps: steps.length,
        rounds: run.survey(rounds).size,
        modelCalls: run.ofKind("model").length,
        toolCalls: run.where(isAction).length,
        effects: run.where(isEffect).length,
        errors: count(run.where(isError), isStep),
        findings: found().length,
        gaps: run.gaps.size,
      },
      usage: run.survey(runUsage).total(),
    }),
    mark,
    facts: (since) =>
      facts(graph(), since ? stepsChanged(run, since, mark()) : steps, {
        described,
        worst: worst(),
        attribution: byEvidence(),
        findings: found(),
        measured: measure(
          { ...run, drift: drifted(), findings: shown().filter((one) => !isDismissed(one)) },
          described,
        ),
      }),
    trial: () => ({ run: described, passed: hasPassed(described.status), traits: traitKeys(run) }),
    outline: () => outline(run, described),
    diff: (other) => diff(outline(run, described), other),
    why: (reference) =>
      why(tested(), reference === undefined ? lastEffect(run) : findEvent(run, reference), stored.experiments),
    experiments: () => stored,
    slice: (query) => slices()(query),
    event(reference) {
      const event = findEvent(run, reference);
      const { input, output, reply, span, folded = [] } = event;
      const calls =
        event.kind === "model" && reply?.calls.map((call) => ({ name: call.name, arguments: call.arguments ?? null }));
      return {
        event: run.shown(event),
        input,
        output: calls && calls.length > 0 ? { text: output ?? "", calls } : output,
        records: [span, ...folded],
      };
    },
  };
}

const ONLY_SCORES = "Only a score has come under this id, and no step of the run.";

const rounds = distinct(({ round }) => round);

function lastEffect({ events, steps }: Run): Event {
  const event =
    steps.findLast(({ effect }) => effect) ?? steps.findLast(({ kind }) => kind !== "input") ?? events.at(-1);
  if (!event) throw new NotFoundError("The run has no events.");
  return event;
}

function effectsOf({ steps, uses, authority, policy }: Run): Effect[] {
  return flatMap(steps, (event) =>
    event.effect
      ? {
          event: event.id,
          tool: event.name,
          status: event.status,
          shortfall: shortfallOf(event),
          ...event.effect,
          ...authorityOf(authority.standings.get(event)),
          arguments: argumentsOf(event, uses[event.index], policy),
        }
      : [],
  );
}
