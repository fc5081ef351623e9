// What a run's stored experiments show of each source of a decision, taken together.
import {
  type Experiment,
  groupBy,
  listed,
  oneLine,
  otherModelWords,
  type StoredExperiment,
  type TestedSource,
} from "@headwater/model";
import type { Run } from "../../link/run.ts";
import type { Edge } from "../../read/edge.ts";
import type { Event } from "../../read/event.ts";
import { actingStep } from "../replay/behavior.ts";
import { shows } from "../replay/matching.ts";
import { rebuild } from "../replay/rebuild.ts";
import { timeOf } from "../replay/replay.ts";

export interface Test {
  decision: Event;
  source: Event;
  verdict: "needed" | "not-needed" | "disputed";
  /** The model that was asked, if it is the run's own. */
  ownModel?: string;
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
}

/** A result that settles nothing gives no test, and so changes no answer. */
export function testsOf(run: Run, stored: StoredExperiment[]): Test[] {
  const results = stored.flatMap(({ result: experiment }): Result[] => {
    const step = run.withId(experiment.event);
    if (!step || "change" in experiment || !isOfRecordedAction(run, step, experiment)) return [];
    return experiment.sources.flatMap((tested) => {
      const source = run.withId(tested.event);
      const settles = tested.verdict === "needed" || tested.verdict === "not-needed";
      return source && settles ? { decision: actingStep(step), source, tested, experiment } : [];
    });
  });
  return [...groupBy(results, ({ decision, source }) => `${decision.index} ${source.index}`).values()].map(testOf);
}

/** Whoever starts an experiment may have it count something that the agent never did. */
function isOfRecordedAction(run: Run, step: Event, { behavior }: Experiment): boolean {
  const { call, request, reply } = rebuild(run, step);
  return call !== undefined && shows(reply, behavior, { messages: request.messages, now: timeOf(call) }) === true;
}

function testOf(results: Result[]): Test {
  const latestThat = (verdict: string): Result | undefined => {
    const agreeing = results.filter(({ tested }) => tested.verdict === verdict);
    return agreeing.findLast(({ experiment }) => !otherModelWords(experiment)) ?? agreeing.at(-1);
  };
  const [needed, spare] = [latestThat("needed"), latestThat("not-needed")];
  const { decision, source, tested, experiment } = (needed ?? spare) as Result;
  if (needed && spare) {
    const words = `experiments disagree on whether it is needed: in one, ${countWords(needed)}; in another, ${countWords(spare)}`;
    return { decision, source, verdict: "disputed", alternatives: [], words };
  }
  return {
    decision,
    source,
    verdict: needed ? "needed" : "not-needed",
    ownModel: otherModelWords(experiment) ? undefined : experiment.model,
    alternatives: tested.alternatives,
    passage: tested.passages[0]?.text,
    words: `an experiment found it ${needed ? "needed" : "not needed"}${eitherWords(tested, experiment)}: ${countWords({ tested, experiment })}`,
  };
}

function eitherWords({ alternatives }: TestedSource, { sources }: Experiment): string {
  const others = sources.flatMap(({ event, name }) => (alternatives.includes(event) ? name : []));
  return others.length > 0 ? `, or else ${others.join(", or ")}` : "";
}

function countWords({ tested, experiment }: Pick<Result, "tested" | "experiment">): string {
  const { baseline, action } = experiment;
  const { without, alternatives, interval } = tested;
  const limits = [otherModelWords(experiment), interval === null && "at temperature 0"].filter(Boolean) as string[];
  return (
    `the model ${oneLine(action, 200)} in ${baseline.acted} of ${baseline.tries} tries as recorded, and in ` +
    `${without.acted} of ${without.tries} without ${alternatives.length > 0 ? "any of them" : "it"}` +
    (limits.length > 0 ? ` (${listed(limits)})` : "")
  );
}

export function testedEdges(tests: Test[]): Edge[] {
  return tests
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
