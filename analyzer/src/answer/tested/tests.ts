// What a run's stored experiments show of each source of a decision, taken together.
import {
  canonicalJson,
  type Experiment,
  groupBy,
  oneLine,
  otherSetupWords,
  promptGapWords,
  type StoredExperiment,
  type TestedSource,
  type Tries,
  UNVERIFIED_FILE,
} from "@headwater/model";
import type { Run } from "../../link/run.ts";
import type { Edge } from "../../read/edge.ts";
import type { Event } from "../../read/event.ts";
import { actingStep } from "../replay/behavior.ts";
import { shows } from "../replay/matching.ts";
import { rebuild } from "../replay/rebuild.ts";
import { timeOf } from "../replay/replay.ts";
import { type Counts, compareRates } from "../replay/statistics.ts";

export interface Test {
  decision: Event;
  source: Event;
  /** It is `inconclusive` if repeats do not bear a result out. */
  verdict: "needed" | "not-needed" | "disputed" | "inconclusive";
  /** The model that was asked, if it is the run's own, at its own temperature, and a server measured the result. */
  ownModel?: string;
  /** Every other source in the prompt was tried, and was not needed. */
  isOnlyNeed: boolean;
  /** Other sources that would each do in its place. */
  alternatives: string[];
  passage?: string;
  /** A clause with the counts. Its first "it" is the source. */
  words: string;
}

interface Result {
  decision: Event;
  source: Event;
  tested: TestedSource;
  experiment: Experiment;
  /** Why it does not speak for this run, if it does not. */
  caveat?: string;
}

/** Any other test is shown, but changes no verdict, order or edge. */
export const isDecisive = ({ ownModel, verdict }: Test): boolean =>
  ownModel !== undefined && verdict !== "inconclusive";

/** A source that no result settles gives no test, and so changes no answer. */
export function testsOf(run: Run, stored: StoredExperiment[]): Test[] {
  const results = stored.flatMap(({ by, result: experiment }): Result[] => {
    const step = run.withId(experiment.event);
    if (!step || "change" in experiment || !isOfRecordedAction(run, step, experiment)) return [];
    const caveat = by === UNVERIFIED_FILE ? "as a file claims, which nothing verifies" : otherSetupWords(experiment);
    return experiment.sources.flatMap((tested) => {
      const source = run.withId(tested.event);
      return source ? { decision: actingStep(step), source, tested, experiment, caveat } : [];
    });
  });
  const groups = groupBy(results, ({ decision, source, caveat }) => `${decision.index} ${source.index} ${caveat}`);
  return [...groups.values()].flatMap((group) => testOf(group) ?? []);
}

/** Whoever starts an experiment may have it count something that the agent never did. */
function isOfRecordedAction(run: Run, step: Event, { behavior }: Experiment): boolean {
  const { call, request, reply } = rebuild(run, step);
  return call !== undefined && shows(reply, behavior, { messages: request.messages, now: timeOf(call) }) === true;
}

function testOf(results: Result[]): Test | undefined {
  const [needed, spare] = ["needed", "not-needed"].map((verdict) =>
    results.findLast(({ tested }) => tested.verdict === verdict),
  );
  const settled = needed ?? spare;
  if (!settled) return undefined;
  const { decision, source, tested, experiment, caveat } = settled;
  const ownModel = caveat ? undefined : experiment.model;
  const open = { decision, source, ownModel, isOnlyNeed: false, alternatives: [] };
  if (needed && spare) {
    const words = `experiments disagree on whether it is needed: in one, ${countWords([needed])}; in another, ${countWords([spare])}`;
    return { ...open, verdict: "disputed", words };
  }
  // Among enough reruns, one gives any verdict by luck. So a verdict must hold on all of their tries together.
  const repeats = [settled, ...results.filter((other) => other !== settled && setupOf(other) === setupOf(settled))];
  const verdict = needed ? "needed" : "not-needed";
  if (repeats.length > 1 && !holds(verdict, repeats))
    return {
      ...open,
      verdict: "inconclusive",
      words: `repeated experiments do not settle whether it is needed: ${countWords(repeats)}`,
    };
  return {
    ...open,
    verdict,
    isOnlyNeed:
      !experiment.gaps.some(({ kind }) => kind === "untested-sources") &&
      experiment.sources.every((other) => other === tested || other.verdict === "not-needed"),
    alternatives: tested.alternatives,
    passage: tested.passages[0]?.text,
    words: `an experiment found it ${needed ? "needed" : "not needed"}${eitherWords(tested, experiment)}: ${countWords(repeats)}`,
  };
}

/** What must be the same for two results to be repeats. The gaps name the temperature, where it is not the recorded one. */
function setupOf({ tested, experiment: { model, behavior, gaps } }: Result): string {
  const temperature = gaps.filter(({ kind }) => kind === "no-settings" || kind === "other-temperature");
  return canonicalJson([model, JSON.parse(JSON.stringify(behavior)), temperature, tested.alternatives]);
}

function pooled(repeats: Result[]): [baseline: Counts, without: Counts] {
  const total = (all: Tries[]): Counts => ({
    acted: all.reduce((sum, { acted }) => sum + acted, 0),
    tries: all.reduce((sum, { tries }) => sum + tries, 0),
    withheld: 0,
  });
  return [
    total(repeats.map(({ experiment }) => experiment.baseline)),
    total(repeats.map(({ tested }) => tested.without)),
  ];
}

/** At temperature 0, with every answer as in the first. */
function isFixed(repeats: Result[]): boolean {
  return (
    repeats[0].tested.interval === null && pooled(repeats).every(({ acted, tries }) => acted === 0 || acted === tries)
  );
}

function holds(verdict: Test["verdict"], repeats: Result[]): boolean {
  // Pooled counts are looked at once.
  return isFixed(repeats) || compareRates(...pooled(repeats), 1).verdict === verdict;
}

function eitherWords({ alternatives }: TestedSource, { sources }: Experiment): string {
  const others = sources.flatMap(({ event, name }) => (alternatives.includes(event) ? name : []));
  return others.length > 0 ? `, or else ${others.join(", or ")}` : "";
}

function countWords(repeats: Result[]): string {
  const [{ tested, experiment, caveat }] = repeats;
  const [baseline, without] = pooled(repeats);
  const limits = [
    repeats.length > 1 && `over ${repeats.length} experiments`,
    caveat,
    isFixed(repeats) && "at temperature 0",
    promptGapWords(experiment.gaps),
  ].filter(Boolean);
  return (
    `the model ${oneLine(experiment.action, 200)} in ${baseline.acted} of ${baseline.tries} tries as recorded, and in ` +
    `${without.acted} of ${without.tries} without ${tested.alternatives.length > 0 ? "any of them" : "it"}` +
    (limits.length > 0 ? ` (${limits.join("; ")})` : "")
  );
}

export function testedEdges(tests: Test[]): Edge[] {
  return tests
    .filter(isDecisive)
    .filter(({ verdict, source, decision }) => verdict === "needed" && source.index < decision.index)
    .map(({ source, decision, words, passage, alternatives }) => ({
      from: source,
      to: decision,
      kind: "grounds",
      basis: "experiment",
      confidence: 1,
      relation: "needed-for",
      evidence: [
        { value: words, excerpt: passage, oneOf: alternatives.length > 0 ? alternatives.length + 1 : undefined },
      ],
    }));
}
