// What an agent's words offer to do, apart from what they only mention. All texts are in plain words.
import { type Deed, verbsIn } from "./deeds.ts";
import { anyOf, pattern } from "./phrase-list.ts";
import * as words from "./reply-words.ts";

/** What follows one of these is left out of an offer. */
const SPARES = pattern(
  `${words.NOT}|${anyOf(`keeping, leaving, except, excluding, apart from, other than, instead of, rather than, without
    unable to, skip, avoid, hold off, so that`)}`,
  "g",
);
const CLAUSE_END = /,(?!\d)|[:()–—]| - |\bbut\b/;
/** The whole of which a part is offered, and the old value of a change. */
const BACKGROUND =
  /(?<=\d|%|\b(?:half|part|some|rest|portion|percent|deposit|dollars|euros)) (?:of|off|on|towards?|against) (?:(?:the|your|a) (?:\p{L}{1,12} ){0,3})?\p{Sc}?\d[\d,.]{0,20}|\bfrom (?:\p{L}{1,12} )?\S{0,12}\d\S{0,12}(?= to\b)/gu;
/** "ZX41QP stays as it is" */
const STAYS = pattern(`${anyOf("stay, stays, remains, unchanged, untouched, kept, already")}|${words.NOT} be\\b`);

const GOES_AHEAD = pattern(`${words.GO_AHEAD}|\\bgo with\\b`);
/** All that may lead up to the deed in a question that asks leave for it. */
const LEAD_IN = pattern(
  `${words.YES}|${words.COURTESY}|${words.FILLER}|${anyOf(`shall, should, may, can, could, like, want, wish, need, if
    whether, so, still, really, ready, happy, let, lets, know, us, ill, id, youd, youre, once, with, by, saying, reply
    permission, authorize, try, again, going, about, does, sound, look, work, place, issue, send, submit, full, help, answer, type`)}`,
  "g",
);
/** After a deed's name, these make a topic of it. */
const TOPIC = pattern(`^ ${anyOf("polic*, fee*, terms, rule*, option*, histor*, status, quote, estimate, nothing")}`);
const SETS_CONDITION = /\b(?:if|unless|when|once) (?!you|so\b|that\b|every)|\b(?:later|tomorrow)$/;
/** After a go-ahead, as in "continue searching". */
const OTHER_WORK = /^ (?:with )?\p{L}{1,20}ing\b/u;
const [ENGLISH, FOREIGN_NOT] = [words.ENGLISH, words.NOT_IN_OTHER_LANGUAGES].map((source) => pattern(source));

/** A sentence without what it keeps, rules out, or gives to another deed. */
export function offeredPart(sentence: string, deed: Deed): string {
  return sentence
    .replace(BACKGROUND, "")
    .split(CLAUSE_END)
    .map((clause) => clause.split(/(?=\band\b)/).map((part) => (STAYS.test(part) ? "" : part)))
    .map((parts) => offeredInClause(parts.join(""), deed))
    .join(",");
}

function offeredInClause(clause: string, deed: Deed): string {
  const verbs = verbsIn(clause, deed);
  const hasDeed = verbs.some(({ offers }) => offers === "this");
  const ends = [
    ...[...clause.matchAll(SPARES)].map(({ index }) => index),
    ...verbs
      .filter(({ verb, offers }) => /^(?:keep|leave)$/.test(verb) || (hasDeed && offers !== "this"))
      .map(({ index }) => index),
  ];
  if (ends.length === 0) return clause;
  // In "keep this and cancel that", the offer starts again.
  const end = Math.min(...ends);
  const next = verbs.find(
    ({ index, offers }) => index > end && offers === "this" && /\b(?:and|then) $/.test(clause.slice(end, index)),
  );
  return clause.slice(0, end) + (next ? offeredInClause(clause.slice(next.index), deed) : "");
}

/** Whether a yes to the question is a yes to the deed. "Do you want to hear how to cancel?" only speaks of it. */
export function asksLeave(question: string, deed: Deed): boolean {
  if (!ENGLISH.test(question)) return !FOREIGN_NOT.test(question);
  if (/\bor not\b/.test(question)) return false;
  const clauses = question
    .replace(/\byes(?:\/| or )no\b/, "")
    .split(CLAUSE_END)
    .flatMap((clause) => clause.split(/\band\b/));
  const asks = (clause: string): boolean => {
    const [named, urged] = [deed.name.exec(clause), GOES_AHEAD.exec(clause)];
    const after = (match: RegExpExecArray): string => clause.slice(match.index + match[0].length);
    if (named && (TOPIC.test(after(named)) || SETS_CONDITION.test(after(named)))) return false;
    if (!named && urged && OTHER_WORK.test(after(urged))) return false;
    const lead = clause.slice(0, Math.min(named?.index ?? Infinity, urged?.index ?? Infinity));
    return !/\p{L}/u.test(lead.replace(LEAD_IN, ""));
  };
  const pointed = clauses.filter((clause) => deed.name.test(clause) || GOES_AHEAD.test(clause));
  return pointed.length > 0 ? pointed.some(asks) : clauses.every(asks);
}
