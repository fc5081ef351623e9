import {
  type Attribution,
  type Brief,
  type Conversation,
  type ConversationQuery,
  DEFAULT_LIMITS,
  type Diff,
  type Effect,
  type EventDetail,
  InputError,
  isAnnotation,
  type NewAnnotation,
  NotFoundError,
  type Policy,
  type Report,
  type RunFacts,
  type RunState,
  type RunSummary,
  type Slice,
  type SliceQuery,
  type Spectrum,
  type TraceRecord,
  type Why,
} from "@headwater/model";
import { annotate, type DraftAnnotation } from "./annotations/annotate.ts";
import { judgementOf } from "./annotations/judgement.ts";
import { readAnnotations } from "./annotations/records.ts";
import { attribute } from "./attribution/attribute.ts";
import { brief } from "./attribution/brief.ts";
import { findSurface } from "./attribution/surface.ts";
import { authorityOf } from "./authority/standing.ts";
import { count, flatMap, unique } from "./collections.ts";
import { describeEffects, describeRun } from "./describe-run.ts";
import { diff } from "./diff/diff.ts";
import { type Outline, outline } from "./diff/outline.ts";
import { drift } from "./drift/drift.ts";
import { type Event, isAction } from "./events/event.ts";
import { findEvent } from "./events/find-event.ts";
import { usageOf } from "./events/to-run-event.ts";
import { effectiveEvents } from "./expansion/effective.ts";
import { expansion } from "./expansion/expansion.ts";
import { facts } from "./facts/facts.ts";
import { findings } from "./findings/index.ts";
import { silenceUntilOverdue } from "./findings/missed-wake-up.ts";
import { horizon } from "./horizon/horizon.ts";
import { hasPassed, measure } from "./measures/measures.ts";
import { type Trial, traitKeys } from "./measures/traits.ts";
import { once } from "./once.ts";
import { buildRun, type Run } from "./run.ts";
import { standingOf } from "./run-status.ts";
import { slicer } from "./slices/slice.ts";
import { runState } from "./state/run-state.ts";
import { trailsOf } from "./transcript/trails.ts";
import { transcript } from "./transcript/transcript.ts";
import { argumentsOf } from "./values/arguments.ts";
import { why } from "./why/why.ts";
import { type Windows, windowsOn } from "./windows/windows.ts";

/**
 * Raise it whenever the same records would give another answer, so that stored summaries are rebuilt, and bundles that
 * were exported earlier do not fail to verify.
 */
export const ANALYZER_VERSION = 7;

export interface AnalyzeOptions {
  /** The outcome was wrong, even if nothing raised an error. */
  failed?: boolean;
  /** How long ago the run's last record was received. By default, long ago. */
  silenceMs?: number;
  maxEvents?: number;
  policies?: Policy[];
  /** False leaves out the costs that come from the installed table of prices, and the gaps in the totals. */
  listPrices?: boolean;
  /** What other runs of the same task did, as evidence of where this one went wrong. */
  spectrum?: Spectrum;
}

/** An event is named by its id, its step number or its name. */
export interface Analysis extends Windows {
  report(): Report;
  summary(): RunSummary;
  /** What questions across runs need to know of this one. */
  facts(): RunFacts;
  /** What this run adds to the `spectrum` of others. */
  trial(): Trial;
  outline(): Outline;
  /** This run is A. */
  diff(other: Outline): Diff;
  brief(): Brief;
  /** By default, about the last effect. */
  why(event?: string): Why;
  /** By default, the causes of the failure, or else of the last effect. */
  slice(query: SliceQuery): Slice;
  event(event: string): EventDetail;
  conversation(query: ConversationQuery): Conversation;
  state(nowMs: number): RunState;
  /** Stores nothing. `at` is the time, in nanoseconds. */
  draftAnnotation(given: NewAnnotation, at: string): DraftAnnotation;
  /** Of the policies that were given, the one that applies. */
  policy: Policy | undefined;
  /** The silence at which the answers would change with no new record. */
  changesAtSilenceMs: number | null;
}

/** The answers do not depend on the order of the records, or on how often each was delivered. */
export function analyze(runId: string, records: TraceRecord[], options: AnalyzeOptions = {}): Analysis {
  const recorded = records.filter((record) => !isAnnotation(record));
  const run = buildRun(recorded, options.maxEvents ?? DEFAULT_LIMITS.events, options.policies, options.listPrices);
  const { events, steps } = run;
  const annotations = readAnnotations(records.filter(isAnnotation));
  const judgement = judgementOf(annotations, events);
  const outcome = options.failed ? "failed" : judgement.outcome;
  const surface = outcome === "good" ? undefined : findSurface(run, outcome === "failed");
  const { silenceMs = Number.POSITIVE_INFINITY } = options;
  const { status, changesAtSilenceMs } = standingOf(events, surface !== undefined, silenceMs);
  const described = describeRun(runId, run, outcome === "good" && status === "failed" ? "completed" : status);
  const attribution = once((): Attribution | null =>
    surface ? attribute({ ...run, spectrum: options.spectrum }, surface, judgement.cause) : null,
  );
  const effective = once(() => effectiveEvents(run));
  const drifted = once(() => drift(run, effective()));
  const found = once(() => findings({ ...run, effective: effective(), drift: drifted(), silenceMs }));
  const trails = once(() => trailsOf(run));
  const failure = (): { cause: Event; surface: Event } | undefined => {
    const cause = attribution()?.suspects[0]?.event;
    return surface && cause ? { cause: findEvent(run, cause), surface: surface.event } : undefined;
  };

  const analysis: Analysis = {
    ...windowsOn(
      () => analysis.report(),
      (query) => analysis.slice(query),
      (event) => analysis.why(event),
    ),
    policy: run.policy,
    changesAtSilenceMs: changesAtSilenceMs ?? silenceUntilOverdue(run, silenceMs),
    report() {
      return {
        run: described,
        events: events.map(run.shown),
        edges: run.edges(),
        effects: effectsOf(run),
        unclassifiedTools: run.unclassifiedTools,
        attribution: attribution(),
        usage: usageOf(steps),
        expansion: expansion(run, effective()),
        horizon: horizon(run, failure()),
        drift: drifted(),
        findings: found(),
        gaps: run.gaps.list(),
        annotations,
      };
    },
    summary: () => ({
      ...described,
      headline: attribution()?.summary ?? describeEffects(run),
      counts: {
        events: events.length,
        steps: steps.length,
        rounds: unique(events.map((event) => event.round)).length,
        modelCalls: count(steps, (event) => event.kind === "model"),
        toolCalls: count(steps, isAction),
        effects: count(steps, (event) => event.effect),
        errors: count(steps, (event) => event.status === "error"),
        findings: found().length,
        gaps: run.gaps.list().length,
      },
      usage: usageOf(steps),
    }),
    facts: () =>
      facts(run, {
        described,
        attribution: attribution(),
        findings: found(),
        measured: measure({ ...run, drift: drifted(), findings: found() }, described),
      }),
    trial: () => ({ run: described, passed: hasPassed(described.status), traits: traitKeys(run) }),
    outline: () => outline(run, described),
    diff: (other) => diff(outline(run, described), other),
    brief() {
      const blame = attribution();
      if (!blame) throw new InputError("The run shows no failure to judge.");
      return brief(run, blame);
    },
    draftAnnotation: (given, at) => annotate(run, attribution(), given, at),
    why: (reference) => why(run, reference === undefined ? lastEffect(run) : findEvent(run, reference)),
    slice: slicer(run, () => surface?.event ?? lastEffect(run)),
    conversation: (query) => transcript(run, trails(), query),
    state: (nowMs) => runState(run, described.status, nowMs),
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
  return analysis;
}

function lastEffect({ events, steps }: Run): Event {
  const event =
    steps.findLast(({ effect }) => effect) ?? steps.findLast(({ kind }) => kind !== "input") ?? events.at(-1);
  if (!event) throw new NotFoundError("The run has no events.");
  return event;
}

function effectsOf({ steps, uses, authority }: Run): Effect[] {
  return flatMap(steps, (event) =>
    event.effect
      ? {
          event: event.id,
          tool: event.name,
          status: event.status,
          ...event.effect,
          ...authorityOf(authority.standings.get(event)),
          arguments: argumentsOf(event, uses[event.index]),
        }
      : [],
  );
}
