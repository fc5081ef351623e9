// The values that a run states, and the earlier steps that hold each. None of this uses the analyzer's own matching.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readTraceFile } from "@headwater/collector";
import { buildRun } from "../../analyzer/src/link/growing-run.ts";
import type { Run } from "../../analyzer/src/link/run.ts";
import { toRunEvent } from "../../analyzer/src/link/to-run-event.ts";
import type { Event } from "../../analyzer/src/read/event.ts";
import { leavesOf, textOf } from "../../analyzer/src/read/payloads.ts";

export interface Statement {
  event: Event;
  /** An argument's JSON Pointer, or `@` and an offset into a reply. */
  at: string;
  kind: "amount" | "date" | "name";
  text: string;
}

const MONTHS = "January February March April May June July August September October November December".split(" ");
const DATE = `\\b\\d{4}-\\d\\d-\\d\\d\\b|\\b(?:${MONTHS.join("|")}) \\d\\d?(?:st|nd|rd|th)?\\b(?:, \\d{4})?`;
const NUMBER = "\\d+(?:,\\d{3})*(?:\\.\\d+)?";
const AMOUNT = `(?<=\\$)${NUMBER}|(?<=[ (*])(?=\\d\\d)${NUMBER}(?![\\w:/-]|[.,]\\d)`;
const NAME = "(?<=[a-z,:] )[A-Z][a-z]+ [A-Z][a-z]+\\b(?! [A-Z]|:|\\*)";
const IN_REPLY = new RegExp(`(${DATE})|(${AMOUNT})|${NAME}`, "g");

export function runsIn(folder: string, name: string): Run[] {
  const { batches } = readTraceFile({ name, bytes: readFileSync(join(folder, name)) });
  return batches.map(({ records }) => buildRun(records));
}

/** The index of the message that holds what the step brought in. Where a file has no messages, the event's id. */
export function placeOf(event: Event): string {
  const { resultMessage, message } = toRunEvent(event).source;
  return `${resultMessage ?? message ?? event.id}`;
}

export function statementsOf(event: Event): Statement[] {
  if (event.kind === "model")
    return [...textOf(event.output).matchAll(IN_REPLY)].map(({ 0: text, 1: date, 2: amount, index }) => ({
      event,
      at: `@${index}`,
      kind: date ? "date" : amount ? "amount" : "name",
      text,
    }));
  if (!event.effect) return [];
  return leavesOf(event.input).flatMap(({ path, key, value }): Statement[] => {
    const said = { event, at: path, text: `${value}` };
    if (typeof value === "number") return value >= 10 ? [{ ...said, kind: "amount" }] : [];
    if (/^\d{4}-\d\d-\d\d$/.test(said.text)) return [{ ...said, kind: "date" }];
    return /name|city|origin|destination/.test(key) ? [{ ...said, kind: "name" }] : [];
  });
}

/** Matches the value however it is commonly spelled. */
export function patternOf({ kind, text }: Statement): RegExp {
  if (kind === "name") return new RegExp(`(?<![a-z])${text.replace(/\W+/g, "\\W+")}(?![a-z])`, "gi");
  if (kind === "amount") {
    const [whole, cents = ""] = `${Number(text.replaceAll(",", ""))}`.split(".");
    const fraction = cents ? `\\.${cents}0*` : "(?:\\.0+)?";
    return new RegExp(
      `(?<![\\w.]|\\d[,:-])${whole.replace(/\B(?=(\d{3})+$)/g, ",?")}${fraction}(?![\\w:]|[.-]\\d)`,
      "g",
    );
  }
  const [, month, day] = /-(\d\d)-(\d\d)/.exec(text) ?? /(\w+) (\d+)/.exec(text) ?? [];
  const name = MONTHS[+month - 1] ?? month;
  const iso = [MONTHS.indexOf(name) + 1, +day].map((part) => `${part}`.padStart(2, "0")).join("-");
  const nth = `0?${+day}(?:st|nd|rd|th)?`;
  const short = `${name.slice(0, 3)}\\w*\\.?`;
  return new RegExp(`\\d{4}-${iso}|${short} ${nth}\\b|\\b${nth} (?:of )?${short}|\\b${+day}(?:st|nd|rd|th)`, "gi");
}

/** What a step brought into the run: a message, or a result. */
export function givenBy(event: Event): string {
  if (event.kind === "input") return textOf(event.input ?? event.output);
  return event.kind === "model" || event.kind === "output" ? "" : textOf(event.output ?? event.error);
}

export function holdersOf(run: Run, statement: Statement): Event[] {
  const pattern = patternOf(statement);
  return run.steps.filter((step) => step.index < statement.event.index && givenBy(step).search(pattern) >= 0);
}
