import {
  argumentWords,
  capitalized,
  differenceWords,
  type EffectAuthority,
  type Facets,
  type FoundStep,
  isoTime,
  oneLine,
  type PageTotal,
  plural,
  readable,
  SHORTFALLS,
  type StepSummary,
  type UnseenRuns,
  unseenRunsGaps,
} from "@headwater/model";
import type { Suggest } from "../options/search.ts";
import { indented, type Line, type Story, section } from "../terminal/story.ts";
import { listHeading, marked, OUTCOMES, suggestions } from "./parts.ts";
import { runLabel, runOperand } from "./run-names.ts";
import { wordsFor } from "./words-for.ts";

const BARS = "▁▂▃▄▅▆▇█";

export function timeWords(nanos: string): string {
  return isoTime(nanos).replace(/\.\d+/, "");
}

export function sparkline(counts: number[]): string {
  const most = Math.max(...counts);
  return counts.map((count) => (count === 0 ? "·" : BARS[Math.ceil((count / most) * BARS.length) - 1])).join("");
}

export function approvalWords({ approval, approvedBy, approvalNotCompared }: EffectAuthority): string | undefined {
  const by = approvedBy ? ` by ${approvedBy}` : "";
  if (approvalNotCompared) return `approved${by} but not compared (${argumentWords(approvalNotCompared)})`;
  return by ? `approved${by}` : approval && `approval ${approval}`;
}

export function stepWords({ step, name, status, effect, lease }: StepSummary): string {
  const notes = [
    effect &&
      marked(
        effect.reversibility === "unknown" ? "effect" : `${effect.reversibility} effect`,
        effect.basis === "inferred",
      ),
    effect?.sandbox && "in a sandbox",
    effect?.deduplicated && "deduplicated",
    effect?.permission === "missing" && "not authorized",
    effect?.permission === "unknown"
      ? "permission unknown"
      : effect && lease !== undefined && `${effect.permission} lease ${lease}`,
    effect && approvalWords(effect),
  ].filter(Boolean);
  const differences = effect?.approvalDifferences ? ` (${differenceWords(effect.approvalDifferences)})` : "";
  const outcome = effect?.shortfall ? marked(SHORTFALLS[effect.shortfall].ending, true) : wordsFor(OUTCOMES, status);
  return `step ${step} (${oneLine(name, 60)}) ${outcome}${notes.length > 0 ? `; ${notes.join(", ")}` : ""}${differences}`;
}

export function facetsStory({ total, facets, histogram }: Facets): Story {
  if (total === 0) return [[{ text: "No run matches." }]];
  const range = `From ${timeWords(histogram[0].start)} to ${timeWords(histogram[histogram.length - 1].end)}`;
  return [
    [{ text: `${plural(total, "run")}.`, tone: "strong" }],
    section(range, [indented(sparkline(histogram.map(({ runs }) => runs)))]),
    ...Object.entries(facets).map(([facet, tally]) =>
      section(
        capitalized(facet),
        tally.map(({ value, runs }) => ({ lead: `${runs}  `.padStart(8), text: oneLine(value, 80) })),
      ),
    ),
  ];
}

export function unseenRunsLines(runs: UnseenRuns): Line[] {
  return unseenRunsGaps(runs).map(({ message }) => ({ text: message, tone: "doubt" }));
}

export function stepsStory(steps: FoundStep[], count: PageTotal & UnseenRuns, noun: string, suggest: Suggest): Story {
  const doubts = unseenRunsLines(count);
  if (steps.length === 0) return [[{ text: `No ${noun} matches.` }, ...doubts]];
  return [
    [listHeading(steps.length, count, noun), ...doubts],
    steps.flatMap((step) => [
      {
        text: `${step.start === null ? "No time" : timeWords(step.start)}, ${stepWords(step)}`,
        tone: step.status === "error" ? "bad" : "strong",
      },
      ...[readable(step.preview), step.error].flatMap((words) => (words ? indented(words, "quiet") : [])),
      indented(runLabel(step.run), "command"),
    ]),
    suggestions("Next", [
      ["Why the first one happened", suggest("why", [runOperand(steps[0].run), `${steps[0].step}`])],
    ]),
  ];
}
