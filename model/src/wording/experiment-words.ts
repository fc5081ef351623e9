// How the result of an experiment is said.
import { oneLine, plural } from "../plumbing/text.ts";
import type { Experiment, FixTrial, Spend, TestedSource, Tries } from "../run/experiment.ts";
import type { ReplayGap } from "../run/replay.ts";
import { dollars } from "./figures.ts";
import { listed } from "./phrases.ts";

const outOfTries = ({ acted, tries }: Tries): string => `${acted} of ${tries}`;
const inTries = (counts: Tries): string => `in ${outOfTries(counts)} ${counts.tries === 1 ? "try" : "tries"}`;

/** "9 of 10", and the answers that could not be counted. */
export function triesWords(counts: Tries): string {
  const unusable = counts.unusable > 0 ? ` (and ${counts.unusable} with no usable answer)` : "";
  return counts.tries + counts.unusable === 0 ? "not tried" : outOfTries(counts) + unusable;
}

const alternativesOf = (source: TestedSource, all: TestedSource[]): TestedSource[] =>
  all.filter(({ event }) => source.alternatives.includes(event));

export function verdictWords(source: TestedSource, all: TestedSource[]): string {
  if (source.withoutGroup)
    return `inconclusive, as one of several that may each suffice (without all of them: ${triesWords(source.withoutGroup)})`;
  const others = alternativesOf(source, all).map(({ name }) => name);
  return others.length > 0 ? `needed, or else ${others.join(", or ")}` : source.verdict.replace("-", " ");
}

export function spendWords({ calls, inputTokens, outputTokens, usd }: Spend): string {
  const cost = usd === null ? "" : `, ${dollars(usd)} at list price`;
  return `${plural(calls, "model call")}, ${plural(inputTokens + outputTokens, "token")}${cost}`;
}

/** At temperature 0 there is no interval. */
const sampleWords = (interval: unknown): string =>
  interval === null ? " (at temperature 0, where equal answers are one sample)" : "";

const notReproduced = (action: string, counts: Tries): string =>
  `With the prompt as recorded, the model ${action} ${inTries(counts)}, which is too seldom to conclude anything.`;

/** Counts at another temperature must not pass for those of the run as recorded. */
const withTemperature = (sentence: string, gaps: ReplayGap[]): string =>
  [sentence, ...gaps.flatMap(({ kind, message }) => (kind === "other-temperature" ? message : []))].join(" ");

type Counted = Pick<Experiment, "action" | "baseline" | "sources" | "gaps">;

export const experimentSentence = (result: Counted): string => withTemperature(removalSentence(result), result.gaps);

function removalSentence({ action, baseline, sources }: Counted): string {
  const acted = `the model ${action} ${inTries(baseline)}`;
  const withVerdict = (wanted: string): TestedSource[] => sources.filter(({ verdict }) => verdict === wanted);
  if (withVerdict("not-reproduced").length > 0) return notReproduced(action, baseline);
  const [first, ...others] = withVerdict("needed");
  if (!first) {
    const open = withVerdict("inconclusive").map(({ name }) => name);
    const end =
      open.length > 0
        ? `the tries do not tell whether it needs ${listed(open)}`
        : `it still did so without ${sources.length === 1 ? sources[0].name : `each of the ${sources.length} sources tried`}`;
    return `With the prompt as recorded, ${acted}, and ${end}.`;
  }
  const either = [first, ...alternativesOf(first, sources)];
  // A result, and the message that it was pasted into, have the same passage.
  const isSame = ({ passages: [own] }: TestedSource): boolean =>
    own !== undefined && own.text === first.passages[0]?.text;
  const rest = others.filter((other) => !either.includes(other) && !isSame(other));
  const more = rest
    .filter((source, at) => !rest.slice(0, at).some(({ alternatives }) => alternatives.includes(source.event)))
    .map((source) => {
      const names = [source, ...alternativesOf(source, sources)].map(({ name }) => name);
      return `; without ${listed(names)}, in ${outOfTries(source.without)}`;
    })
    .join("");
  const end = `${more}${sampleWords(first.interval)}.`;
  if (either.length > 1) {
    const [all, none] = either.length === 2 ? ["both", "neither"] : ["all", "none"];
    const alone = listed(either.map(({ withoutItAlone, without }) => outOfTries(withoutItAlone ?? without)));
    return `Either ${either.map(({ name }) => name).join(" or ")} is enough: with ${all}, ${acted}; with one removed, in ${alone}; with ${none}, in ${outOfTries(first.without)}${end}`;
  }
  const [passage] = first.passages;
  const cause = passage ? `"${oneLine(passage.text, 120)}" in ${first.name}` : first.name;
  return `With ${cause}, ${acted}; without it, in ${outOfTries((passage ?? first).without)}${end}`;
}

export function fixSentence(trial: Omit<FixTrial, "sentence">): string {
  return withTemperature(trialSentence(trial), trial.gaps);
}

function trialSentence({ action, change, verdict, interval, before, after }: Omit<FixTrial, "sentence">): string {
  if (verdict === "not-reproduced") return notReproduced(action, before);
  const unfinished = after.paths.reduce(
    (sum, { samples, acted, end }) => sum + (acted || end === "answered" ? 0 : samples),
    0,
  );
  const doubt = verdict === "inconclusive" ? ", which is too few to tell" : "";
  const open = unfinished > 0 ? `; ${unfinished} more went where the recording cannot follow` : "";
  return `As recorded, the model ${action} ${inTries(before)}; with ${change}, in ${outOfTries(after)}${doubt}${open}${sampleWords(interval)}.`;
}

/** Whether it shows anything, either way. */
export function isSettled(result: Experiment | FixTrial): boolean {
  const verdicts = "change" in result ? [result.verdict] : result.sources.map(({ verdict }) => verdict);
  return verdicts.some((verdict) => verdict !== "inconclusive" && verdict !== "not-reproduced");
}

/** Undefined if the run's own model was asked, at its own temperature. */
export function otherSetupWords(result: Experiment | FixTrial): string | undefined {
  const isOther = result.gaps.some(({ kind }) => kind === "other-temperature");
  const parts = [otherModelWords(result), isOther && "at a temperature that is not the run's own"];
  return parts.filter(Boolean).join(", ") || undefined;
}

const PROMPT_GAPS: Partial<Record<ReplayGap["kind"], string>> = {
  erased: "part of the run erased",
  cut: "part of the prompt cut",
  redacted: "values redacted",
  media: "media left out",
  "rebuilt-prompt": "a rebuilt prompt",
  "inferred-tools": "inferred tool schemas",
};

/** In a few words, how the replayed prompt differs from the one that was sent. */
export function promptGapWords(gaps: ReplayGap[]): string | undefined {
  const parts = gaps.flatMap(({ kind }) => PROMPT_GAPS[kind] ?? []);
  return parts.length > 0 ? `replayed with ${listed(parts, parts.length)}` : undefined;
}

/** Undefined if the run's own model was asked. */
export function otherModelWords({ gaps, model, recordedModel }: Experiment | FixTrial): string | undefined {
  if (!gaps.some(({ kind }) => kind === "other-model")) return undefined;
  const own = recordedModel
    ? `not the run's own ${oneLine(recordedModel, 80)}`
    : "which may not be the run's own model";
  return `on ${oneLine(model, 80)}, ${own}`;
}
