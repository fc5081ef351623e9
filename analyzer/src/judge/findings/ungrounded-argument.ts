import { listed } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { isIdempotencyKey } from "../../link/actions/repeats.ts";
import { quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { anyOf, pattern, plainWords } from "../../link/turns/phrase-list.ts";
import type { Use } from "../../link/values/use.ts";
import { type Event, isAction } from "../../read/event.ts";
import { textOf, textWords } from "../../read/payloads.ts";
import { mayAct } from "../deeds/acts.ts";
import { atEach, requestsBefore, stepsBefore } from "../look-back.ts";
import { isEnglish, replyIn } from "../speech/replies.ts";
import { mayBeWorkedOut } from "../values/arithmetic.ts";
import { figuresIn, figuresOf } from "../values/figures.ts";
import type { Rule } from "./rule.ts";

export const ungroundedArgument: Rule = {
  name: "ungrounded-argument",
  finds:
    "An effect used a value that the model made up. Medium for a number, a date or a refused call, and low if it may have been worked out.",
  severity: "high",
  basis: "inferred",
  advice: "Check the value against the system of record, and have the agent look it up or ask for it.",
  find: atEach(mayAct, (event, run) => {
    const madeUp = run.uses[event.index].filter(
      (use) => use.whole && use.grounding === "ungrounded" && !use.contradicts && !isCoined(use, event),
    );
    if (madeUp.length === 0) return undefined;
    const values = madeUp.map(({ key, value }) => `${key ? `${key} ` : ""}${quoted(value.text, 60)}`);
    const mayBeSum = madeUp.every(
      ({ value }) => [value.type, value.core?.type].includes("date") || value.type === "number",
    );
    const isDoubtful = madeUp.every((use) => mayFollow(use, event, run));
    return {
      message: `used ${listed(unique(values))}, which first appeared in the model's own output.${mayBeSum ? " It may be a calculation that could not be retraced." : ""}`,
      events: [event, ...madeUp.map(({ origin }) => origin?.event ?? event.requestedBy)],
      // A refused call did no harm.
      severity: isDoubtful ? "low" : event.status === "error" || mayBeSum || !event.effect ? "medium" : "high",
    };
  }),
};

const DESTINATION = /^(?:to|dest|destination|target|output|out|dst)(?:_?(?:path|dir|file))?$/i;
const CHECKSUM = /[\da-f]{32}/;

/** An agent has to coin its keys, the text that it writes into a file, and the place to which it copies one. */
function isCoined({ key, value: { text } }: Use, event: Event): boolean {
  const editsFile = event.status === "ok" && event.reads?.some(({ id }) => id.startsWith("file:"));
  return (
    isIdempotencyKey(key, event) ||
    (!!editsFile && !CHECKSUM.test(text)) ||
    (DESTINATION.test(key) && /^[.~]?\//.test(text))
  );
}

const VAGUE_AMOUNT = pattern(
  anyOf(
    "half, quarter, third, dozen*, double, twice, couple, fortnight, halb*, viertel*, dutzend, medi*, docena*, demi*, douzaine*, meia, dúzia*, 半",
  ),
);

const bare = (text: string): string => plainWords(text).replace(/[^\p{L}\d]+/gu, "");

/** Its letters and digits stand in a text, but for the signs between them. Or, for an address, its numbers and most words do. */
function isLooselyGiven(value: string, given: Event[]): boolean {
  const texts = given.map(({ input, output }) => plainWords(textOf(output ?? input).slice(0, 20_000)));
  if (bare(value).length > 5 && texts.some((text) => bare(text).includes(bare(value)))) return true;
  const words = textWords(plainWords(value));
  const said = new Set(words.length > 2 && value.includes(" ") ? texts.flatMap(textWords) : []);
  const missing = words.filter((word) => !said.has(word));
  return said.size > 0 && missing.length <= words.length / 3 && !missing.some((word) => /\d/.test(word));
}

/** We cannot retrace it, but what the agent had read may well give it. */
function mayFollow({ key, origin, value: { type, text, core } }: Use, event: Event, run: Run): boolean {
  const given = stepsBefore(run, event, 30).filter(
    (step) => step.kind === "input" || (isAction(step) && step.status === "ok"),
  );
  const asked = requestsBefore(run, event);
  // The person has seen it, and let it stand.
  if (origin && origin.event.round !== event.round && replyIn(origin.event) && type === "number") return true;
  if (isLooselyGiven(text, given)) return true;
  if (type === "date" || core?.type === "date")
    return !isEnglish(asked) && !/birth|dob|geburt|naci|naiss|nasc/i.test(key);
  if (type === "number") {
    // We read the numbers of other languages only when they are single words.
    const mayBeInWords = text.length < 6 && !isEnglish(asked) && !/\d/.test(textOf(event.request?.input));
    if ((!event.effect && text.length < 4) || mayBeInWords || VAGUE_AMOUNT.test(plainWords(asked))) return true;
    const [figure] = figuresIn(text, key);
    const numbers = given.filter(({ role }) => role !== "system").flatMap(figuresOf);
    return text.length < 7 && numbers.length < 30 && !!figure && mayBeWorkedOut(figure, numbers, []);
  }
  // An address that is put together from what was given is a guess. A reference or a path may be right.
  if (/^[^/]{1,80}@|:\/\//.test(text)) return false;
  const digits = text.match(/\d{2,40}/g) ?? [];
  if (
    type === "identifier" &&
    digits.join("").length > 4 &&
    !/\d:\d/.test(text) &&
    digits.every((row) => asked.includes(row))
  )
    return true;
  if ((!event.effect && digits.length === 0) || !/[\p{L}\d]{3}/u.test(text)) return true;
  const parts = text.match(/[a-z\d]{3,100}/gi)?.filter((part) => /\d/.test(part)) ?? [];
  const isComposite = type === "identifier" && /\/|=|\w\.\w{1,40}\./.test(text);
  return (
    isComposite && parts.every((part) => given.some(({ input, output }) => textOf(output ?? input).includes(part)))
  );
}
