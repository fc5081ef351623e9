import {
  type ChatReply,
  capitalized,
  type Experiment,
  type ExperimentPlan,
  type FixTrial,
  oneLine,
  plural,
  type ReplayGap,
  type ReplayPath,
  spendWords,
  type TestedPassage,
  type TestedSource,
  triesWords,
  verdictWords,
} from "@headwater/model";
import type { CaseResult } from "@headwater/server/experiment";
import { indented, type Line, type Paragraph, type Story, section } from "../terminal/story.ts";
import { table } from "../terminal/table.ts";
import { bullet } from "./parts.ts";

export function replyWords({ text, calls }: ChatReply, length = 160): string {
  const called = calls.map((call) => `${call.name} ${JSON.stringify(call.arguments ?? {})}`);
  return oneLine(called.length > 0 ? called.join("; ") : `"${text}"`, length);
}

const gapsSection = (gaps: ReplayGap[]): Paragraph =>
  section(
    "Limits of this replay",
    gaps.map(({ message }) => bullet(message, "doubt")),
  );

export const costWords = ({ expected, most }: ExperimentPlan): string =>
  `Expect about ${spendWords(expected)}. The most is ${spendWords(most)}.`;

export function planStory(plan: ExperimentPlan): Story {
  return [
    [
      { text: `The experiment would count how often ${plan.model || "the model"} ${plan.action}.`, tone: "strong" },
      { text: costWords(plan) },
    ],
    section(
      "Sources to remove",
      plan.sources.map(({ name, reason }) => bullet(`${capitalized(name)}: ${reason}.`)),
    ),
    gapsSection(plan.gaps),
  ];
}

function fallWords(interval: TestedPassage["interval"]): string {
  const points = (bound: number): number => Math.round(100 * bound);
  return interval ? ` The rate falls by ${points(interval[0])} to ${points(interval[1])} points (95% interval).` : "";
}

function endingOf({ gaps, stopped, model, spent }: Experiment | FixTrial): Story {
  return [
    stopped ? [{ text: `The experiment stopped early. ${stopped}`, tone: "bad" }] : [],
    gapsSection(gaps),
    [{ text: `Asked ${model}: ${spendWords(spent)}. No tool was run.`, tone: "quiet" }],
  ];
}

export function experimentStory(result: Experiment): Story {
  const { sentence, baseline, sources } = result;
  const tried = sources.filter(({ verdict }) => verdict !== "not-reproduced");
  return [
    [{ text: sentence, tone: "strong" }],
    section(
      `Sources, against ${triesWords(baseline)} as recorded`,
      tried.flatMap((source) => sourceLines(source, sources)),
    ),
    ...endingOf(result),
  ];
}

function sourceLines(source: TestedSource, all: TestedSource[]): Line[] {
  const { name, verdict, without, interval, alternatives, repeatedIn, passages } = source;
  const isNeeded = verdict === "needed";
  const counts = `Without ${alternatives.length > 0 ? "any of them" : "it"}, ${triesWords(without)}.`;
  const details = [
    ...passages.map(
      (passage) => `Passage: "${oneLine(passage.text, 300)}" Without it, ${triesWords(passage.without)}.`,
    ),
    ...(repeatedIn.length > 0
      ? [`Its words were also removed from ${plural(repeatedIn.length, "later message")} of the agent.`]
      : []),
  ];
  return [
    bullet(
      `${capitalized(name)}: ${verdictWords(source, all)}. ${counts}${verdict === "not-needed" ? "" : fallWords(interval)}`,
      isNeeded ? undefined : "quiet",
    ),
    ...details.map((text) => indented(text, undefined, 2)),
  ];
}

const ENDS = { answered: [], departed: ["(no recorded result)"], limit: ["(stopped here)"] };
const MOST_PATHS = 3;
/** Two such columns fit a screen of 100. */
const COLUMN = 46;

export function fixStory(trial: FixTrial): Story {
  const { sentence, change, interval, before, after } = trial;
  const pathLines = ({ samples, replies, end }: ReplayPath): string[] => [
    plural(samples, "try", "tries"),
    ...[...replies.map((reply) => replyWords(reply, COLUMN - 2)), ...ENDS[end]].map((line) => `> ${line}`),
  ];
  const [left, right] = [before, after].map(({ paths }) => [
    ...paths.slice(0, MOST_PATHS).flatMap(pathLines),
    ...(paths.length > MOST_PATHS ? [`and ${plural(paths.length - MOST_PATHS, "other way")}`] : []),
  ]);
  const rows = Array.from({ length: Math.max(left.length, right.length) }, (_, at) => [
    left[at] ?? "",
    right[at] ?? "",
  ]);
  return [
    [{ text: sentence, tone: "strong" }, ...(interval ? [{ text: fallWords(interval).trim() }] : [])],
    table([["As recorded", oneLine(`With ${change}`, COLUMN)], ...rows]),
    ...endingOf(trial),
  ];
}

export function caseLines({ name, status, passed, tries, failures, error }: CaseResult, file: string): Paragraph {
  const mark = { passed: "PASS  ", failed: "FAIL  ", error: "ERROR " }[status];
  const details = [
    name,
    ...failures.map(({ message, samples, reply }) => `${message}, in ${samples} of ${tries}: ${replyWords(reply)}`),
    ...(error ? [error] : []),
  ];
  return [
    {
      lead: mark,
      text: `${file}: ${passed} of ${plural(tries, "sample")} passed`,
      tone: status === "passed" ? undefined : "bad",
    },
    ...details.map((text) => indented(text, "quiet", 3)),
  ];
}
