import {
  callerName,
  capitalized,
  isSettled,
  oneLine,
  otherModelWords,
  type Statement,
  type StoredExperiment,
  stepName,
  UNVERIFIED_FILE,
  type Why,
} from "@headwater/model";
import type { Run } from "../../link/run.ts";
import type { Event } from "../../read/event.ts";
import { actingStep } from "../replay/behavior.ts";
import type { Test } from "../tested/tests.ts";
import { stated } from "./statements.ts";

/** Every experiment on the decision, so that a later one hides none, and those that removed the event as a source. */
export function experimentsPart(run: Run, event: Event, stored: StoredExperiment[], tests: Test[]): Why["experiments"] {
  const decision = actingStep(event);
  const own = stored.filter(({ result }) => {
    const step = run.withId(result.event);
    return step && actingStep(step) === decision;
  });
  const disputes = tests.filter(
    (test) => test.decision === decision && (test.verdict === "disputed" || test.verdict === "inconclusive"),
  );
  return {
    statements: [
      ...disputes.map(({ source, words }) => stated(`${capitalized(stepName(source))}: ${words}.`, source)),
      ...own.toReversed().map((one) => statementOf(run, one)),
      ...tests
        .filter(({ source }) => source === event)
        .map((test) => stated(`As a source of ${stepName(test.decision)}, ${test.words}.`, test.decision)),
    ],
  };
}

/** The statement has said these already. */
const SAID = new Set(["other-model", "other-temperature", "temperature-zero"]);

function statementOf(run: Run, { by, result }: StoredExperiment): Statement {
  const needed = "change" in result ? [] : result.sources.filter(({ verdict }) => verdict === "needed");
  const opening = isSettled(result) ? ("change" in result ? "Tested a fix" : "Tested") : "Tried, with no conclusion";
  const on = otherModelWords(result) ?? `on ${result.model}`;
  const early = result.stopped ? " It stopped early." : "";
  const who =
    by === UNVERIFIED_FILE
      ? `The file claims an experiment ${on}, which nothing verifies`
      : `${opening}, ${on}, by ${callerName(by)}`;
  const prompt =
    "change" in result && result.fix.system
      ? ` The new system prompt begins: "${oneLine(result.fix.system, 120)}"`
      : "";
  const limits = result.gaps.flatMap(({ kind, message }) => (SAID.has(kind) ? [] : ` ${message}`)).join("");
  return stated(
    `${who}. ${result.sentence}${early}${limits}${prompt}`,
    ...needed.flatMap(({ event }) => run.withId(event) ?? []),
  );
}
