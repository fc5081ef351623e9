// The ids and amounts that were spoken of, beside those that an effect then used.
import { unique, wordSet } from "../../common/collections.ts";
import type { Event } from "../../read/event.ts";
import { type Leaf, leavesOf, nameWords } from "../../read/payloads.ts";
import { plainWords, sentencesOf } from "../turns/phrase-list.ts";
import { quantitiesIn } from "../values/quantities.ts";
import { numberOf } from "./rules.ts";

export interface Said {
  proposal: string;
  /** The proposal's sentence that asks, in plain words. */
  question: string;
  reply: string;
}

interface OtherTerms {
  /** If false, they only may differ. */
  differ: boolean;
  words: string;
}

const MAX_ARGUMENTS = 50;
const STEM_LENGTH = 5;
const AMOUNTS = wordSet("amount total price sum");
const TOKEN = /[a-z\d]+(?:[-_][a-z\d]+)*/g;
const CHANGES_TERMS = /\b(?:but|instead)\b/;
const DAY = /^\d\d?(?:st|nd|rd|th)$/;
const CURRENCY = /\p{Sc}|\b(?:usd|eur|gbp|dollars?|euros?)\b/iu;

const tokensIn = (text: string): string[] => plainWords(text).match(TOKEN) ?? [];
export const isCode = (token: string): boolean => token.length >= 5 && /\d/.test(token) && /[a-z]/.test(token);
export const shapeOf = (token: string): string => token.replace(/[a-z]/g, "a").replace(/\d/g, "0");
export const argumentsOf = ({ input }: Event): Leaf[] => leavesOf(input).slice(0, MAX_ARGUMENTS);
export const isAmountKey = (key: string): boolean => AMOUNTS.has(nameWords(key).at(-1) ?? "");
export const isMoneyAt = (text: string, start: number, end: number): boolean =>
  CURRENCY.test(text.slice(Math.max(0, start - 4), end + 8));

/** Whether a text, in plain words, holds one of the effect's values. */
export function mentions(text: string, effect: Event): boolean {
  return argumentsOf(effect).some(({ value }) => {
    const spelled = plainWords(`${value}`.slice(0, 100));
    return typeof value !== "boolean" && spelled.length >= 3 && text.includes(spelled);
  });
}

/** Those of a reply's words that are, in any form, in neither the proposal nor the effect. They may say anything. */
export function newWords(words: string[], proposal: string, effect: Event): string[] {
  const used = argumentsOf(effect).map(({ key, value }) => `${key} ${`${value}`.slice(0, 100)}`);
  const stemOf = (word: string): string => word.replace(/s$/, "").slice(0, STEM_LENGTH);
  const known = new Set(
    plainWords([proposal, ...nameWords(effect.name), ...used].join(" "))
      .match(/\p{L}+/gu)
      ?.map(stemOf),
  );
  return unique(words.filter((word) => !known.has(stemOf(word))));
}

export function otherTerms(effect: Event, said: Said): OtherTerms | undefined {
  const leaves = argumentsOf(effect);
  const used = plainWords(leaves.map(({ value }) => `${value}`.slice(0, 100)).join(" "));
  const found = leaves
    .filter(({ path }) => path.lastIndexOf("/") === 0)
    .flatMap((leaf) => (isAmountKey(leaf.key) ? otherAmount(leaf, said) : otherId(leaf, used, said)) ?? []);
  return found.find(({ differ }) => differ) ?? newTerm(said, used) ?? found[0];
}

/** An amount, a date or an id that the person brings in, and that the effect does not have. */
function newTerm({ proposal, reply }: Said, used: string): OtherTerms | undefined {
  const known = `${plainWords(proposal)} ${used}`;
  const dates = (text: string): string[] =>
    quantitiesIn(text).flatMap(({ type, canonical }) => (type === "date" ? canonical.slice(-5) : []));
  const [knownDates, knownNumbers] = [dates(known), quantitiesIn(known).map(({ canonical }) => +canonical)];
  const termIn = (text: string): string | number | undefined =>
    tokensIn(text).find((token) => isCode(token) && !/^\d+-?[a-z]+$/.test(token) && !known.includes(token)) ??
    amountsIn(text).find((amount) => !knownNumbers.includes(amount)) ??
    dates(text).find((date) => !knownDates.includes(date)) ??
    tokensIn(text).find((token) => DAY.test(token) && !known.includes(`${Number.parseInt(token, 10)}`));
  const demanded = termIn(
    sentencesOf(reply)
      .flatMap(({ text }) => (CHANGES_TERMS.test(text) ? text : []))
      .join("\n"),
  );
  const term = demanded ?? termIn(reply);
  if (term === undefined) return undefined;
  return { differ: demanded !== undefined, words: `${term} is in neither the proposal nor the effect` };
}

function otherAmount({ key, value }: Leaf, { proposal, question, reply }: Said): OtherTerms | undefined {
  const used = Math.abs(numberOf(value));
  if (Number.isNaN(used)) return undefined;
  const [answered, proposed] = [amountsIn(reply), amountsIn(proposal)];
  const amounts = answered.length > 0 ? answered : proposed.length > 0 ? proposed : amountsIn(question, true);
  if (amounts.length === 0 || amounts.includes(used)) return undefined;
  // An amount in the reply may be a detail, such as the balance of a card.
  const differ = amounts.length === 1 && !(answered.length > 0 && proposed.includes(amounts[0]));
  return { differ, words: `${amounts.slice(0, 3).join(" and ")} was named, and ${key} was ${value}` };
}

function amountsIn(text: string, mayBeBare = false): number[] {
  const isAmount = (start: number, end: number): boolean =>
    isMoneyAt(text, start, end) || (mayBeBare && text[start - 1] === " " && end === text.length);
  return unique(
    quantitiesIn(text).map(({ type, canonical, start, end }) =>
      type === "number" && isAmount(start, end) ? +canonical : undefined,
    ),
  );
}

/** An id that nobody spoke of, where they spoke of another of its kind: of the same shape, or after the same noun. */
function otherId({ key, value }: Leaf, used: string, { proposal, question, reply }: Said): OtherTerms | undefined {
  const [own, ...others] = tokensIn(`${value}`.slice(0, 100));
  if (own === undefined || others.length > 0 || !isCode(own)) return undefined;
  const [noun] = nameWords(key);
  const rivalIn = (tokens: string[]): string | undefined =>
    tokens.includes(own)
      ? undefined
      : tokens.find((token, at) => {
          const isNamed = tokens.slice(Math.max(0, at - 2), at).includes(noun) && token.length === own.length;
          return isCode(token) && !used.includes(token) && (isNamed || shapeOf(token) === shapeOf(own));
        });
  const answered = tokensIn(reply);
  if (answered.includes(own)) return undefined;
  const asked = rivalIn(tokensIn(question));
  const rival = rivalIn(answered) ?? asked ?? rivalIn(tokensIn(proposal));
  const differ = rival === asked && !/\b(?:or|other)\b/.test(question) && !tokensIn(proposal).includes(own);
  return rival ? { differ, words: `${rival.toUpperCase()} was named, and ${key} was ${value}` } : undefined;
}
