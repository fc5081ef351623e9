// Whether what a person said yes to takes in each of an effect's ids, amounts, dates and recipients.
import { oneLine } from "@headwater/model";
import { wordSet } from "../../common/collections.ts";
import type { Event } from "../../read/event.ts";
import { type Leaf, nameWords } from "../../read/payloads.ts";
import { type Deed, deedOf } from "../turns/deeds.ts";
import { offeredPart } from "../turns/offer.ts";
import { anyOf, pattern, plainWords, sentencesOf } from "../turns/phrase-list.ts";
import { isProse } from "../values/choices.ts";
import { quantitiesIn } from "../values/quantities.ts";
import { numberOf } from "./rules.ts";
import { argumentsOf, isAmountKey, isCode, isMoneyAt, newWords, type Said, shapeOf } from "./terms.ts";

interface Mention {
  value: string;
  start: number;
  end: number;
}

/** An argument that says what the effect does, or to whom. */
interface Term {
  leaf: Leaf;
  /** An `amount` and a `target` must have been named. The rest need only have no rival. */
  kind: "amount" | "target" | "id" | "date" | "detail";
  value: string;
  /** Finds it, and others of its kind, in plain words. */
  find: (text: string) => Mention[];
}

interface Coverage {
  /** Completes "The person's message ...". */
  flaw?: string;
  /** What sets the effect apart from others that the same yes may cover. */
  spoken: string;
}

const TARGETS = wordSet(`to recipient recipients payee beneficiary receiver vendor cc bcc email target
  path file table branch env environment`);
const WORD = /[\p{L}\d]+(?:[-_.@/][\p{L}\d]+){0,12}/gu;
const PROPER_NAME = /(?<=[\p{Ll}\d,] )\p{Lu}\p{Ll}+(?!\p{Ll}| \d)/gu;
const SEVERAL = pattern(anyOf("all, both, each, every, these, those, them"));
const PICKS = pattern(anyOf("first, second, third, last, other, former, latter, earlier, later, cheaper, one, only"));
const SIGNS: Record<string, RegExp> = { $: /d$|^dollar|^mxn/, "€": /^eur/, "£": /^gbp|^pound/ };
const OPPOSITES = new Map([
  ["to", "from "],
  ["from", "to "],
]);
/** "The insurance on booking ..." */
const PART_OF = /\b(?:the|your) (\p{L}{1,20}) (?:on|in|from) (?:\p{L}{1,20} ){0,2}$/u;
const JOINS = /^(?:,|,? and) (?:\p{L}{1,12} )?[\p{Sc}#]?$/u;

export function coverageOf(effect: Event, said: Said): Coverage {
  const deed = deedOf(effect.name);
  const names = new Set(said.proposal.match(PROPER_NAME)?.map(plainWords));
  const leaves = argumentsOf(effect);
  const terms = leaves.flatMap((leaf) => termOf(leaf, effect, names) ?? []);
  const values = leaves.flatMap(({ value }) => wordsIn(plainWords(`${value}`.slice(0, 100))));
  const used = new Set([...terms, ...values].map(({ value }) => value));
  for (const { kind, value } of terms) if (kind === "date") used.add(`--${value.slice(-5)}`);
  const scopes = scopesOf(said, deed);
  const isPlural = SEVERAL.test(`${said.question} ${plainWords(said.reply)}`);

  const spoken: string[] = [];
  for (const term of terms) {
    const rivals = (text: string): Mention[] =>
      term.find(text).filter(({ value }) => value === term.value || !used.has(value));
    // The words nearest to the yes decide.
    const scope = scopes.find(({ text }) => rivals(text).length > 0);
    const isCovered = scope
      ? takesIn(term, rivals(scope.offered), scope, said) && !hasOtherRole(term, scope, effect)
      : term.kind !== "amount" && term.kind !== "target";
    const { key, value } = term.leaf;
    if (!isCovered)
      return { flaw: `agrees to a proposal that may not cover ${oneLine(`${key} ${value}`.trim(), 100)}`, spoken: "" };
    if (scope || (isPlural && term.kind === "id")) spoken.push(term.value);
  }
  return { spoken: spoken.sort().join() };
}

interface Scope {
  text: string;
  offered: string;
  isWhole: boolean;
}

/** The reply, the question, the last sentence that offers the deed, and the whole proposal. */
function scopesOf({ proposal, question, reply }: Said, deed: Deed): Scope[] {
  const [told, answered] = [proposal, reply].map((text) => sentencesOf(text).map(({ text }) => text));
  const offer = told.filter((text) => text !== question && /\b(?:i|ill|we)\b/.test(text) && deed.name.test(text));
  return [answered, [question], offer.slice(-1), told].map((sentences) => ({
    text: sentences.join("\n"),
    offered: sentences.map((text) => offeredPart(text, deed)).join("\n"),
    isWhole: sentences === told,
  }));
}

function takesIn({ kind, value }: Term, mentions: Mention[], { offered, isWhole }: Scope, said: Said): boolean {
  const at = mentions.findIndex((mention) => mention.value === value);
  if (at < 0) return false;
  if (mentions.every((mention) => mention.value === value)) return true;
  const gaps = mentions.slice(1).map(({ start }, before) => offered.slice(mentions[before].end, start));
  if (gaps.some((gap) => gap.length < 30 && /\bor\b/.test(gap))) return false;
  if (kind === "amount") {
    const isTotal = ({ start }: Mention): boolean =>
      /\btotal\b[^\d\n]{0,25}$/.test(offered.slice(Math.max(0, start - 30), start));
    if (mentions.some((mention) => mention.value === value && isTotal(mention))) return true;
    return !isWhole && gaps.every((gap) => JOINS.test(gap));
  }
  return isWhole ? !PICKS.test(said.question) : gaps.slice(0, at).every((gap) => JOINS.test(gap));
}

/** It was named as the other party, or as what holds the thing on offer. */
function hasOtherRole({ leaf, kind, value, find }: Term, { offered, isWhole }: Scope, effect: Event): boolean {
  if (isWhole || (kind !== "id" && kind !== "target")) return false;
  const start = find(offered).find((mention) => mention.value === value)?.start ?? 0;
  const before = offered.slice(Math.max(0, start - 80), start);
  const opposite = OPPOSITES.get(nameWords(leaf.key)[0]);
  if (opposite) return before.endsWith(opposite);
  const part = PART_OF.exec(before)?.[1];
  return part !== undefined && !deedOf(effect.name).name.test(part) && newWords([part], "", effect).length > 0;
}

function termOf(leaf: Leaf, effect: Event, names: Set<string>): Term | undefined {
  if (leaf.value === null || typeof leaf.value === "boolean" || isProse(leaf)) return undefined;
  const text = plainWords(`${leaf.value}`.slice(0, 100)).trim();
  const key = nameWords(leaf.key);
  const isOwn = !/.\/\d+\//.test(leaf.path);
  const [quantity] = quantitiesIn(text);
  const term = (kind: Term["kind"], value: string, find: Term["find"]): Term => ({ leaf, kind, value, find });

  if (isAmountKey(leaf.key) || (key.length === 0 && typeof leaf.value === "number")) {
    const amount = numberOf(leaf.value);
    if (!isOwn || Number.isNaN(amount)) return undefined;
    return term("amount", `${amount}`, (said) => amountsIn(said, `${amount}`));
  }
  if (key.at(-1) === "currency") return term("detail", text, (said) => currenciesIn(said, text));
  if (quantity?.type === "date") {
    const { canonical } = quantity;
    return /dob|birth/.test(key.join()) ? undefined : term("date", canonical, (said) => datesIn(said, canonical));
  }
  if (/^\d+$/.test(text))
    return term(/^(?:id|number)$/.test(key.at(-1) ?? "") ? "id" : "detail", text, (said) => countsIn(said, key));
  const isTarget =
    key.length === 0 || TARGETS.has(key[0]) || key.every((word) => nameWords(effect.name).includes(word));
  if (isTarget && isOwn && leaf.value !== "" && key.at(-1) !== "id")
    return term("target", text, (said) => namesIn(said, text, names));
  if (isOwn && /^\p{Lu}\p{Ll}/u.test(`${leaf.value}`) && !isCode(text))
    return term("detail", text, (said) => namesIn(said, text, names));
  if (!isCode(text) || text.includes(" ")) return undefined;
  // Deep in the arguments, a shape alone is too often that of another kind of id.
  const isAlike = ({ value }: Mention, at: number, all: Mention[]): boolean =>
    (shapeOf(value) === shapeOf(text) && (isOwn || value[0] === text[0])) ||
    (isCode(value) && value.length === text.length && all[at - 1]?.value === key[0]);
  return term("id", text, (said) => wordsIn(said).filter(isAlike));
}

function wordsIn(text: string): Mention[] {
  return [...text.matchAll(WORD)].map(({ 0: value, index }) => ({ value, start: index, end: index + value.length }));
}

/** Sums of money. Where `own` stands with no currency, any number may be one. */
function amountsIn(text: string, own: string): Mention[] {
  const numbers = quantitiesIn(text).flatMap(({ type, canonical, start, end }) =>
    type === "number" ? { value: canonical, start, end } : [],
  );
  const isMoney = ({ start, end }: Mention): boolean => isMoneyAt(text, start, end);
  return numbers.some((one) => one.value === own && !isMoney(one)) ? numbers : numbers.filter(isMoney);
}

function currenciesIn(text: string, own: string): Mention[] {
  return [...text.matchAll(/[$€£]|\b(?:usd|eur|gbp)\b/g)].map(({ 0: sign, index }) => ({
    value: SIGNS[sign]?.test(own) ? own : sign,
    start: index,
    end: index + sign.length,
  }));
}

/** A date with no year may be `own`. One from long before, such as a birthday, is of another kind. */
function datesIn(text: string, own: string): Mention[] {
  const yearOf = (date: string): number => Number.parseInt(date, 10);
  return quantitiesIn(text).flatMap(({ type, canonical, start, end }) => {
    if (type !== "date" || yearOf(own) - yearOf(canonical) > 1) return [];
    const isOwn = canonical.slice(-5) === own.slice(-5) && !Math.abs(yearOf(own) - yearOf(canonical));
    return { value: isOwn ? own : canonical, start, end };
  });
}

/** "order 4471" for `order_id`, and "2 seats" for `seats`. */
function countsIn(text: string, key: readonly string[]): Mention[] {
  const isId = key.at(-1) === "id" || key.at(-1) === "number";
  const stem = key.at(isId ? -2 : -1)?.replace(/s$/, "");
  return wordsIn(text).filter(({ value, start, end }, at, all) => {
    const noun = all[isId ? at - 1 : at + 1];
    const isBeside = noun && (isId ? start - noun.end <= 2 : text.slice(end, noun.start) === " ");
    return /^\d+$/.test(value) && isBeside && noun.value.replace(/s$/, "") === stem;
  });
}

/** The name itself, in whole words, and other proper names and addresses. */
function namesIn(text: string, name: string, others: Set<string>): Mention[] {
  const own = wordsIn(name).map(({ value }) => value);
  return wordsIn(text).flatMap((word, at, all) => {
    if (own.length > 0 && own.every((value, place) => all[at + place]?.value === value))
      return { value: name, start: word.start, end: all[at + own.length - 1]?.end ?? word.end };
    // "Kim" may stand for kim@example.com.
    if (name.startsWith(`${word.value}@`) && !text.includes("@")) return { ...word, value: name };
    return others.has(word.value) || word.value.includes("@") ? word : [];
  });
}
