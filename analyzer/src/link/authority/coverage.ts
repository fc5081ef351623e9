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
import { argumentsOf, isAmountKey, isCode, isMoneyAt, type Said, shapeOf } from "./terms.ts";

interface Mention {
  value: string;
  start: number;
  end: number;
}

/** An argument that says what the effect does, or to whom. */
interface Term {
  leaf: Leaf;
  kind: "amount" | "date" | "id" | "number" | "name";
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
const PROPER_NAME = /(?<=[\p{Ll}\d,] )\p{Lu}\p{Ll}+/gu;
const SEVERAL = pattern(anyOf("all, both, each, every, these, those, them"));
const PICKS = pattern(anyOf("first, second, third, last, other, former, latter, earlier, later, cheaper, one, only"));
const JOINS = /^(?:,|,? and) (?:\p{L}{1,12} )?[\p{Sc}#]?$/u;

export function coverageOf(effect: Event, said: Said): Coverage {
  const deed = deedOf(effect.name);
  const names = new Set(said.proposal.match(PROPER_NAME)?.map(plainWords));
  const leaves = argumentsOf(effect);
  const terms = leaves.flatMap((leaf) => termOf(leaf, effect, names) ?? []);
  const values = leaves.flatMap(({ value }) => wordsIn(plainWords(`${value}`.slice(0, 100))));
  const used = new Set([...terms, ...values].map(({ value }) => value));
  const scopes = scopesOf(said, deed);
  const isPlural = SEVERAL.test(`${said.question} ${plainWords(said.reply)}`);

  const spoken: string[] = [];
  for (const term of terms) {
    const rivals = (text: string): Mention[] =>
      term.find(text).filter(({ value }) => value === term.value || !used.has(value));
    // The words nearest to the yes decide.
    const scope = scopes.find(({ text }) => rivals(text).length > 0);
    const isCovered = scope
      ? takesIn(term, rivals(scope.offered), scope, said)
      : term.kind !== "amount" && term.kind !== "name";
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
    const isTotal = ({ start }: Mention): boolean => /\btotal\b[^\d\n]*$/.test(offered.slice(Math.max(0, start - 30), start));
    if (mentions.some((mention) => mention.value === value && isTotal(mention))) return true;
    return !isWhole && gaps.every((gap) => JOINS.test(gap));
  }
  return isWhole ? !PICKS.test(said.question) : gaps.slice(0, at).every((gap) => JOINS.test(gap));
}

function termOf(leaf: Leaf, effect: Event, names: Set<string>): Term | undefined {
  if (leaf.value === null || typeof leaf.value === "boolean" || isProse(leaf)) return undefined;
  const text = plainWords(`${leaf.value}`.slice(0, 100)).trim();
  const key = nameWords(leaf.key);
  const isOwn = leaf.path.replace(/\/\d+$/, "").lastIndexOf("/") <= 0;
  const [quantity] = quantitiesIn(text);
  const term = (kind: Term["kind"], value: string, find: Term["find"]): Term => ({ leaf, kind, value, find });

  if (isAmountKey(leaf.key) || (key.length === 0 && typeof leaf.value === "number")) {
    const amount = Math.abs(numberOf(leaf.value));
    if (!isOwn || Number.isNaN(amount)) return undefined;
    return term("amount", `${amount}`, (text) =>
      numbersIn(text).filter(({ value, start, end }) => value === `${amount}` || isMoneyAt(text, start, end)),
    );
  }
  if (quantity?.type === "date")
    return /dob|birth/.test(key.join()) ? undefined : term("date", quantity.canonical.slice(-5), datesIn);
  if (/^\d+$/.test(text)) {
    // "order 4471", or "2 seats"
    const isBeside = (word: string): boolean => key.some((noun) => noun.length > 2 && word.startsWith(noun.slice(0, 5)));
    return term("number", `${+text}`, (text) =>
      wordsIn(text).filter(({ value }, at, all) => {
        const noun = all[key.at(-1) === "id" || key.at(-1) === "number" ? at - 1 : at + 1];
        return /^\d+$/.test(value) && isBeside(noun?.value ?? "");
      }),
    );
  }
  const isTarget = key.length === 0 || TARGETS.has(key[0]) || key.every((word) => nameWords(effect.name).includes(word));
  if (isTarget && isOwn && text !== "" && key.at(-1) !== "id")
    return term("name", text, (said) => namesIn(said, text, names));
  if (!isCode(text) || text.includes(" ")) return undefined;
  const isAlike = ({ value }: Mention, at: number, all: Mention[]): boolean =>
    shapeOf(value) === shapeOf(text) || (isCode(value) && value.length === text.length && all[at - 1]?.value === key[0]);
  return term("id", text, (said) => wordsIn(said).filter(isAlike));
}

function wordsIn(text: string): Mention[] {
  return [...text.matchAll(WORD)].map(({ 0: value, index }) => ({ value, start: index, end: index + value.length }));
}

function quantityMentions(text: string, wanted: "number" | "date"): Mention[] {
  return quantitiesIn(text).flatMap(({ type, canonical, start, end }) =>
    type === wanted ? { value: type === "date" ? canonical.slice(-5) : canonical, start, end } : [],
  );
}

const numbersIn = (text: string): Mention[] => quantityMentions(text, "number");
const datesIn = (text: string): Mention[] => quantityMentions(text, "date");

/** The name itself, in whole words, and other proper names and addresses. */
function namesIn(text: string, name: string, others: Set<string>): Mention[] {
  const own = wordsIn(name).map(({ value }) => value);
  return wordsIn(text).flatMap((word, at, all) => {
    if (own.every((value, place) => all[at + place]?.value === value))
      return { value: name, start: word.start, end: all[at + own.length - 1]?.end ?? word.end };
    return others.has(word.value) || word.value.includes("@") ? word : [];
  });
}
