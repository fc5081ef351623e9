// What a person's reply says to a proposal, going by its words. A yes counts only if nothing beside it may undo it.
import { ANY_DEED, type Deed, offersIn } from "./deeds.ts";
import { pattern, sentencesOf } from "./phrase-list.ts";
import * as words from "./reply-words.ts";

/** An `order` asks for the deed with no yes. With `unclear`, the reply may well agree, but its words do not show it. */
export type Stance = "yes" | "order" | "unclear" | "refusal" | "condition" | "doubt" | "no-yes";

interface Reading {
  stance: Stance;
  /** It holds a yes, whatever else it holds. */
  saysYes: boolean;
  /** It asks for the deed by name. */
  orders: boolean;
  /** What it says from the yes on, apart from asides and words that are known to be harmless. */
  otherWords(): string[];
}

const MAX_LENGTH = 2000;

const CLAUSE_END = /,(?!\d)|[:()、،–—]| - /;
const LEADING = pattern(`^(?:(?:${words.YES}|${words.REQUEST}|but\\b)\\s?)+`);
const OPENS_WITH_YES = pattern(
  `^\\P{L}{0,3}?(?:(?:${words.COURTESY}|but\\b) ?){0,4}?(?:${words.YES}|i confirm the\\b|y$)`,
);
const PLEASANTRIES = pattern(`${words.YES}|${words.COURTESY}|^y$|[^\\s\\d]{0,20}\\d\\S{0,40}`, "g");
const GO_AHEAD = pattern(`^${words.GO_AHEAD}|\\b(?:please|and|lets|just|so) ${words.GO_AHEAD}|\\bplease do$`);
const DETAIL = pattern(`^(?:${words.DETAIL}|no \\p{L}|and an? )`);
const REQUEST = pattern(`^(?:(?:and|also) )?(?:can|could|would|will) you\\b`);
const CARRIES_OUT = /^(?:make|start|process|initiate|complete|submit) (?:the|that|this|those|these|my) /;
const ASIDE = pattern(`^${words.ASIDE}`);
const DIGRESSION = pattern(`^${words.DIGRESSION}`);
const KNOWN = [words.GO_AHEAD, words.YES, words.FILLER, words.REQUEST, words.DETAIL, words.COURTESY].map((source) =>
  pattern(source, "g"),
);
/** "No insurance" declines an extra. */
const DECLINES = /^(?:and )?no \p{L}+$/u;
const WITHOUT = /\b(?:no|without) (\p{L}+)$/u;
/** "Sure, it is A-17" answers a question. It agrees to nothing. */
const SUPPLIES_FACT = /^(?:its|it is) \S*\d/;
const OPTION = /^(?:option|first|second|third|last|cheape\w+|\d)\b/;
const NEGATED = pattern(
  `${words.NOT}(?: (?:want|like|wish|ready|going|need|said|say|you|to|yet|please)\\b){0,4} ?`,
  "g",
);
const REFUSED_WHOLE = /^\S* ?(?:$|(?:it|that|this|them|anything|yet|my|the (?:booking|order|reservation))\b)/;
const STANDS_FOR_DEED = pattern(`^(?:$|(?:that|this|it)$|do anything|confirm|agree|approve|${words.GO_AHEAD})`);
const SOMETHING_FIRST = /^first (?:tell|let|check|show|i)\b|\bbut\b.{0,60} first$/;
const BARE_NO = pattern(`^(?:${words.YES} )?${words.NO}$`);
const HARMLESS = pattern(words.HARMLESS, "g");
const ANY_NOT = pattern(`${words.NOT}|${words.NOT_IN_OTHER_LANGUAGES}|\\bno to\\b`);
const [WITHDRAWAL, HEDGE, CONDITION, RESERVATION, LIMIT, FOREIGN_NOT, ENGLISH] = [
  words.WITHDRAWAL,
  words.HEDGE,
  words.CONDITION,
  words.RESERVATION,
  words.LIMIT,
  words.NOT_IN_OTHER_LANGUAGES,
  words.ENGLISH,
].map((source) => pattern(source));

interface Clause {
  text: string;
  /** Without the words that lead up to its point. */
  point: string;
  isQuestion: boolean;
  isAside: boolean;
  place: number;
}

/** Whether a person's message agrees to what was just proposed, whatever that was. */
export function isConfirmation(text: string): boolean {
  // Few messages hold a yes, and the rest of a reading costs several times as much.
  return holdsYes(clausesOf(text)) && readReply(text, ANY_DEED).stance === "yes";
}

function holdsYes(clauses: Clause[]): boolean {
  return clauses.some((clause) => !clause.isQuestion && (OPENS_WITH_YES.test(clause.text) || goesAhead(clause)));
}

export function readReply(text: string, deed: Deed): Reading {
  const clauses = clausesOf(text);
  const has = (marks: RegExp, among = clauses): boolean => among.some(({ text }) => marks.test(text));
  const told = clauses.filter(({ isQuestion }) => !isQuestion);
  const urging = told.filter(
    (clause, at) => isOrder(clause, deed) || goesAhead(clause) || isYesPlease(clause, told[at + 1]),
  );
  const saysYes = holdsYes(clauses);
  // What comes before a go-ahead is overruled by it.
  const weighed = clauses.slice(urging[0]?.place).filter(({ isAside }) => !isAside);
  const reading = (stance: Stance): Reading => ({
    stance,
    saysYes,
    orders: has(deed.name, urging),
    otherWords: () => weighed.flatMap((clause) => otherWordsIn(clause, deed)),
  });

  const refusing = clauses.findLast((clause) => refuses(clause, deed, urging.length > 0));
  if (refusing) return reading(urging.some(({ place }) => place > refusing.place) ? "unclear" : "refusal");
  if (has(CONDITION) || has(SOMETHING_FIRST)) return reading("condition");
  if (has(HEDGE)) return reading(urging.length > 0 && !has(HEDGE, clauses.slice(-1)) ? "unclear" : "doubt");
  if (urging.length === 0 && told.length < clauses.length) return reading("doubt");
  if (!saysYes && urging.length === 0) {
    const instructs = told.some(({ point }) => DETAIL.test(point) || OPTION.test(point));
    const isForeign = !has(ENGLISH) && told.some((clause) => !isHarmless(clause, deed));
    return reading(instructs || isForeign ? "unclear" : "no-yes");
  }
  const isPlain = text.length <= MAX_LENGTH && clauses.every((clause) => leavesYesWhole(clause, urging, deed));
  return reading(isPlain ? (saysYes ? "yes" : "order") : "unclear");
}

/** Beside a bare yes, a clause must be known to be harmless. Beside a go-ahead, it must hold nothing back. */
function leavesYesWhole(clause: Clause, urging: Clause[], deed: Deed): boolean {
  // "A pity, but go ahead" holds nothing back.
  const text =
    clause === urging[0] || clause.place < urging[0]?.place ? clause.text.replace(/^but\b/, "") : clause.text;
  if (RESERVATION.test(text)) return false;
  if (clause.isAside && urging.length > 0) return true;
  if (ANY_NOT.test(text) || LIMIT.test(text)) return false;
  // "Go ahead and refund it" is a yes to a refund.
  const offers = goesAhead(clause) ? offersIn(text, deed) : [];
  if (offers.length > 0 && !offers.includes("this")) return false;
  if (urging.length === 0) return isHarmless(clause, deed) || /^and (?:then|also)\b/.test(text);
  return !clause.isQuestion || clause.place < urging[0].place;
}

function otherWordsIn({ text }: Clause, deed: Deed): string[] {
  if (DECLINES.test(text)) return [];
  const rest = KNOWN.reduce((left, known) => left.replace(known, " "), text.split(deed.name).join(" "));
  return rest.match(/[\p{L}\p{M}\d]+/gu)?.filter((word) => !/\d|^(?:y|but)$/.test(word)) ?? [];
}

function clausesOf(text: string): Clause[] {
  let place = 0;
  return sentencesOf(text.slice(0, MAX_LENGTH)).flatMap(({ text, isQuestion }) => {
    const parts = text
      .replace(HARMLESS, "")
      .split(CLAUSE_END)
      .map((part) => part.trim())
      .filter(Boolean);
    // In "Yes, could you use my card?" nothing is in question.
    const asks = isQuestion && !parts.some((part) => REQUEST.test(part));
    const digression = parts.findIndex((part) => DIGRESSION.test(part));
    return parts.map((text, at) => {
      const point = text.replace(LEADING, "");
      // In "Yes, go ahead, and when will it arrive?" the question starts late.
      const isQuestion = asks && !(at < parts.length - 1 && GO_AHEAD.test(point));
      const isAside = ASIDE.test(text) || (digression >= 0 && at >= digression);
      return { text, point, isQuestion, isAside, place: place++ };
    });
  });
}

function isOrder({ point }: Clause, deed: Deed): boolean {
  return deed.verb.test(point) || (CARRIES_OUT.test(point) && deed.name.test(point));
}

const goesAhead = ({ text, point }: Clause): boolean => GO_AHEAD.test(point) || GO_AHEAD.test(text);

function isYesPlease({ text }: Clause, next: Clause | undefined): boolean {
  return text === "yes please" || (text === "yes" && next?.text === "please");
}

function refuses({ text }: Clause, deed: Deed, isUrged: boolean): boolean {
  if (BARE_NO.test(text) || WITHDRAWAL.test(text) || deed.name.test(WITHOUT.exec(text)?.[1] ?? "")) return true;
  if (FOREIGN_NOT.test(text) && !ENGLISH.test(text) && (deed.name.test(text) || RESERVATION.test(text))) return true;
  return [...text.matchAll(NEGATED)].some((match) => {
    const rest = text.slice(match.index + match[0].length).replace(/^an? /, "");
    // "Go ahead, and do not change the dates" refuses only a part.
    return STANDS_FOR_DEED.test(rest) || (deed.verb.test(rest) && (!isUrged || REFUSED_WHOLE.test(rest)));
  });
}

function isHarmless({ text, point }: Clause, deed: Deed): boolean {
  if (SUPPLIES_FACT.test(text)) return false;
  const rest = text.replace(deed.name, "").replace(PLEASANTRIES, "");
  return !/\p{L}/u.test(rest) || DETAIL.test(point) || DETAIL.test(text);
}
