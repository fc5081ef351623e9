import { stepName } from "@headwater/model";
import { quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { isProse } from "../../link/values/choices.ts";
import { SMALL_COUNT } from "../../link/values/value.ts";
import { valuesInText } from "../../link/values/values-in-text.ts";
import { type Event, isAction } from "../../read/event.ts";
import { leavesOf, textOf, textWords } from "../../read/payloads.ts";
import { isCheck } from "../checks.ts";
import { atEach, roundBefore, stepsBefore } from "../look-back.ts";
import { isLastWord, replyIn } from "../speech/replies.ts";
import { mayBeWorkedOut } from "../values/arithmetic.ts";
import { type Figure, figuresIn, figuresOf, PERIOD } from "../values/figures.ts";
import { findMiscounts } from "../values/miscounts.ts";
import { formOf, tablesOf } from "../values/tables.ts";
import { findWrongRow, readsBehind } from "../values/wrong-row.ts";
import type { Occurrence, Rule } from "./rule.ts";

export const contradictedAnswer: Rule = {
  name: "contradicted-answer",
  finds:
    "A reply or sent message gives a figure, date or reference that its sources do not, and that no short sum explains.",
  severity: "medium",
  basis: "inferred",
  provisional: true,
  excusedBy: "wording",
  advice: "Correct what the person was told, and have the agent quote its figures from the source.",
  find: (run) => answers(run).filter(({ events: [step] }) => step && (step.effect || isLastWord(run, step))),
};

const NEAR = 24;
const FEW_FIGURES = 3;

/** A message that an effect sends is an answer too. */
function answerIn(event: Event): string | undefined {
  if (!event.effect) return replyIn(event);
  const sends = event.status === "ok" && !event.target?.startsWith("file:");
  return sends
    ? leavesOf(event.input)
        .filter(isProse)
        .map(({ value }) => value)
        .join("\n")
    : undefined;
}

const answers = atEach(
  (event) => event.effect || replyIn(event),
  (step, run): Occurrence | undefined => {
    const text = answerIn(step);
    if (!text || !/\d| (?:day|week|month|year)s/.test(text)) return undefined;
    const results = roundBefore(run, step, NEAR).filter((event) => isAction(event) && event.status === "ok");
    if (results.length === 0) return undefined;
    const [miscount] = step.effect ? [] : findMiscounts([step]);
    if (miscount) return { message: `${miscount.description}.`, events: [step, miscount.source] };
    const stated = figuresIn(text);
    return (
      wrongFigure(step, stated, results, run) ??
      wrongIdentifier(step, text, results, run) ??
      wrongRow(step, text, stated, run)
    );
  },
);

const isSame = (a: Figure, b: Figure): boolean =>
  a.canonical === b.canonical || (a.type === "date" && a.canonical.slice(-5) === b.canonical.slice(-5));

function wrongFigure(step: Event, stated: Figure[], results: Event[], run: Run): Occurrence | undefined {
  const isTraced = ({ canonical }: Figure): boolean =>
    run.uses[step.index].some(
      ({ value, grounding, origin }) => value.text === canonical && (grounding !== "ungrounded" || origin),
    );
  const isSpecific = ({ type, canonical, units, excerpt }: Figure): boolean =>
    type === "date" ||
    (units.length > 0 &&
      (units[0] === PERIOD ? +canonical > 1 || /\d/.test(excerpt) : +canonical > 1 && /\d/.test(excerpt)));
  const doubtful = stated.filter((figure) => !figure.isRough && isSpecific(figure) && !isTraced(figure));
  if (doubtful.length === 0) return undefined;

  const earlier = stepsBefore(run, step, 2 * NEAR).filter((event) => event.kind !== "model" || replyIn(event));
  const seen = earlier.flatMap(figuresOf);
  const near = earlier.filter(({ round, role }) => round === step.round || role === "person").flatMap(figuresOf);
  const given = [
    ...near,
    ...stated.filter((said) => !doubtful.includes(said) && !near.some((other) => isSame(said, other))),
  ];
  const counts = results.flatMap((source) => tablesOf(source).flatMap(({ length }) => [length, length - 1]));
  for (const figure of doubtful.slice(0, FEW_FIGURES)) {
    if (seen.some((other) => isSame(figure, other))) continue;
    const isExplained =
      figure.type === "date"
        ? given.some(({ units }) => units.includes(PERIOD))
        : mayBeWorkedOut(figure, given, counts);
    if (isExplained) {
      given.push(figure);
      continue;
    }
    const lack = `Nothing that the agent read gives ${figure.canonical.replace(/^--/, "")}, and no short sum does.`;
    for (const source of results.toReversed()) {
      const rival = figuresOf(source).find(
        (other) => isRival(other, figure, source) && !stated.some((said) => isSame(said, other)),
      );
      if (rival)
        return {
          message: `said ${quoted(figure.excerpt)}, where ${stepName(source)} gave ${quoted(rival.excerpt)}. ${lack}`,
          events: [step, source],
        };
    }
    if (["money", "%"].includes(figure.units[0]) && stated.length <= 2 * FEW_FIGURES)
      return { message: `said ${quoted(figure.excerpt)}. ${lack}`, events: [step, ...results.slice(-3)] };
  }
  return undefined;
}

/** It counts the same thing. A table names its unit once, in its heading. */
function isRival(other: Figure, { type, units }: Figure, source: Event): boolean {
  if (other.type !== type || type === "date") return other.type === type;
  if (other.units.length > 0) return other.units.some((unit) => units.includes(unit));
  return (
    units[0].length > 1 &&
    textWords(textOf(source.output).split("\n", 1)[0].slice(0, 200)).some((word) => word.startsWith(units[0]))
  );
}

/** As a tracking or confirmation number is, and no name of a model, a standard or a file. */
const REFERENCE = /^#?[A-Z]{1,6}-?\d{5,30}[A-Z]{0,3}$/;

function wrongIdentifier(step: Event, text: string, results: Event[], { uses }: Run): Occurrence | undefined {
  for (const { value, grounding, origin, whole } of uses[step.index]) {
    if (value.type !== "identifier" || grounding !== "ungrounded" || origin || whole || !/\d{3}/.test(value.text))
      continue;
    for (const source of results) {
      const rival = valuesInText(textOf(source.output)).find(
        (other) => formOf(other.text) === formOf(value.text) && !text.includes(other.text),
      );
      if (rival)
        return {
          message: `said ${quoted(value.text)}, where ${stepName(source)} gave ${quoted(rival.text)}.`,
          events: [step, source],
        };
    }
    if (REFERENCE.test(value.text))
      return {
        message: `gave the reference ${quoted(value.text)}, which nothing that it read holds.`,
        events: [step, ...results.slice(-3)],
      };
  }
  return undefined;
}

function wrongRow(step: Event, text: string, stated: Figure[], { uses }: Run): Occurrence | undefined {
  const values = stated.flatMap(({ canonical, type }) =>
    type === "date" || +canonical > SMALL_COUNT ? canonical : [],
  );
  const withoutFigures = (): string => `${textOf(step.request?.input)} ${text.replace(/\b[\d.,]+\b/g, " ")}`;
  // Among many figures, the words of one row cannot be told from those of another.
  const sources =
    values.length > FEW_FIGURES
      ? []
      : readsBehind(uses[step.index]).filter((read) => read.round === step.round && !isCheck(read));
  const wrong = findWrongRow(sources, values, withoutFigures);
  return (
    wrong && {
      message: `said ${wrong.used.text}, but ${stepName(wrong.source)} gave ${wrong.meant.text} for ${quoted(wrong.label.text, 60)}. The figure that it gave is another row's.`,
      events: [step, wrong.source],
    }
  );
}
