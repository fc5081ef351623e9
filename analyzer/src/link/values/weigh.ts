// Short numbers, dates and names recur by chance. This weighs how well a place that held one fits a mention of it.
import { groupBy, isObject } from "@headwater/model";
import { count, maxBy } from "../../common/collections.ts";
import { remembered } from "../../common/remembered.ts";
import { type Event, isAction } from "../../read/event.ts";
import { nameWords, textWords } from "../../read/payloads.ts";
import { type Holding, placesOf } from "./holdings.ts";
import { fieldAt, isCountField, MONEY, recordAt, unitAt } from "./labels.ts";
import { lineAround, type Mention, type Spot } from "./mentions.ts";
import type { Use } from "./use.ts";
import { significantDigits } from "./value.ts";
import { UNSPACED_LETTER } from "./words.ts";

interface Weight {
  total: number;
  /** The part that comes from being about the same record. */
  record: number;
}

/** Within this many steps, a value is fresh enough to be the one that was meant. */
const RECENT_STEPS = 8;

/** A holder is named only if it leads every rival by this much. */
const CLEAR_LEAD = 1.5;
/** What a result weighs, at least, for being about the record that is meant. */
const SUBJECT = 3;
/** A holder that weighs no more has it in another unit or spelling, and is no candidate. */
const UNLIKE = -1.5;

type Contender = Weight & { place: Holding };

/**
 * The holders that may be the source, each at its best place. A text may mean another at each mention. `last` is where
 * the agent took the value from the time before.
 */
export function contenders(candidates: Holding[], use: Use, mentions: Mention[], last?: Holding): Contender[] {
  // Code and documents use many words that were seen before, and mean the same by each wherever it stands.
  const isVocabulary = use.value.type === "name" && !use.whole && use.path !== "";
  const byMention = mentions.slice(0, isVocabulary ? 1 : undefined).map((mention) => {
    const weigh = weigherFor(mention, use, isVocabulary);
    const weighed = candidates.flatMap((holding) => {
      const places = placesOf(holding).map((place) => {
        const { total, record } = weigh(place);
        return { place, record, total: total + (place === last ? CLEAR_LEAD : 0) };
      });
      const best = maxBy(places, ({ total }) => total);
      return best && best.total > UNLIKE ? best : [];
    });
    const most = Math.max(...weighed.map(({ total }) => total));
    const close = weighed.filter(({ total }) => most - total < CLEAR_LEAD);
    return close.filter((later, at) => !close.slice(0, at).some((earlier) => givesSameFact(earlier, later, use)));
  });
  // A mention that could mean several is taken to mean what another surely does.
  const sure = new Set(byMention.flatMap((close) => (close.length === 1 ? close[0].place.event : [])));
  const all = byMention.flatMap((close) => {
    const best = maxBy(close, ({ total }) => total);
    return best && sure.has(best.place.event) ? best : close;
  });
  return [...groupBy(all, ({ place }) => place.event).values()].map(([first]) => first);
}

/**
 * A person who says what the agent has told them may only repeat it, or may mean something else by it. They are never
 * named, but cast doubt on a `winner` that is not the very record that is meant, if they fit as well.
 */
export function rivalAmong(repeats: Holding[], winner: Contender, use: Use, [mention]: Mention[]): Holding | undefined {
  if (winner.record >= SUBJECT) return undefined;
  const weigh = weigherFor(mention, use, false);
  return repeats.find((place) => weigh(place).total > weigh(winner.place).total);
}

/** Then the later one is no rival: the value came into the run with the earlier. */
function givesSameFact(earlier: Contender, later: Contender, { value, whole }: Use): boolean {
  if (earlier.place.event.role === "person") return whole || later.place.event.role === "person";
  if (earlier.record < later.record) return false;
  if (value.type === "name" || (value.type === "number" && significantDigits(value.text) >= 5)) return true;
  return later.record >= SUBJECT && earlier.place.key === later.place.key;
}

/** Gives a function, since one mention is compared with many places. */
function weigherFor(mention: Mention, use: Use, ignoresWords: boolean): (place: Holding) => Weight {
  const words = new Set(ignoresWords ? [] : wordsAround(mention, 80));
  const isArgument = isAction(mention.event);
  return (place) => {
    const record = byRecord(place, mention);
    const form = use.value.type === "name" ? bySpelling(place, use.value.text) : byUnit(place, mention);
    const shared = words.size === 0 ? 0 : count([...new Set(wordsAround(place, 160))], (word) => words.has(word));
    const total =
      record +
      (mention.neighbour?.origin?.event === place.event ? 2 : 0) +
      byField(place, mention) +
      form +
      (shared >= 3 && place.start > 0 ? 5 : Math.min(shared, 3)) +
      byNearness(place.event, mention.event, isArgument) +
      bySpeaker(place, isArgument);
    return { total, record };
  };
}

/** The nearest anchor counts most. */
function byRecord(place: Holding, { anchors }: Mention): number {
  let points = 0;
  anchors.forEach((anchor, rank) => {
    let tie = 0;
    for (const { holdings } of anchor.ledgers) for (const held of holdings) tie = Math.max(tie, tieBy(held, place));
    points += tie / (rank + 1);
  });
  // A row that nothing points to is one of many that might hold the value by chance.
  return points < 1 && ROW.test(place.path) ? points - 1 : points;
}

/** A place in a list, or under an id, opens a record of its own. */
const INNER_RECORD = /\/[^/\d]*\d[^/]*\//;
const ROW = /\/\d{1,3}\//;

function tieBy(anchor: Holding, place: Holding): number {
  const { event, path, text } = place;
  // What a call was passed is what its result is about.
  const isSubject =
    anchor.event === event ? anchor.how === "echoed" : anchor.event === event.requestedBy && anchor.path !== "";
  if (isSubject) return INNER_RECORD.test(path) ? SUBJECT : SUBJECT + 1;
  if (anchor.event !== event) return 0;
  if (anchor.path === path && anchor.text === text) {
    const [from, to] = lineAround(text, place.start, 200);
    return anchor.start >= from && anchor.start < to ? 5 : 1;
  }
  // An id that is a key stands for all that is under it.
  const record = anchor.key === "" ? anchor.path : recordAt(anchor.path);
  if (!path.startsWith(`${record}/`) || INNER_RECORD.test(path.slice(record.length))) return 0.5;
  return 5;
}

function byField(place: Spot, mention: Spot): number {
  const [held, used] = [place, mention].map(({ key, text, start }) => nameWords(fieldAt(key, text, start)).at(-1));
  return held !== undefined && held === used ? 1 : 0;
}

const WORD_AFTER = /^[ -]?(%|°|\p{L}{3})/u;

function byUnit(place: Spot, mention: Spot): number {
  const [held, used] = [place, mention].map(({ path, text, start, end }) => unitAt(path, text, start, end));
  if (held === MONEY && used === MONEY) return 1;
  if ((held === MONEY && isCountField(used)) || (used === MONEY && isCountField(held))) return -4;
  const [after, wanted] = [place, mention].map(({ text, end }) => WORD_AFTER.exec(text.slice(end, end + 4))?.[1]);
  return after !== undefined && after === wanted ? 2 : 0;
}

/** `MIA` is a code, and `Mia` a name. A field that is the name says more than a text that has it. */
function bySpelling({ event, text, start, end }: Spot, name: string): number {
  const held = text.slice(start, end);
  if (event.role !== "person" && isCodeForWord(held, name)) return -Infinity;
  return held.length === text.length ? 1 : 0;
}

export const LONGEST_CODE = 4;
const CODE_AND_WORD = [new RegExp(`^[A-Z]{2,${LONGEST_CODE}}$`), /^[A-Z][a-z]+$/];

function isCodeForWord(...spellings: string[]): boolean {
  return CODE_AND_WORD.every((form) => spellings.some((word) => form.test(word)));
}

/** A reply tells what has just been found, while a call draws on the whole conversation. */
function byNearness(source: Event, user: Event, isArgument: boolean): number {
  if (source.role === "system") return 0.5;
  const recent = (user.step ?? 0) - (source.step ?? 0) <= RECENT_STEPS ? 1 : 0;
  return recent + (source.round !== user.round ? 0 : isArgument ? 0.5 : 1.5);
}

function bySpeaker({ event, text, start, end }: Spot, isArgument: boolean): number {
  if (event.role === "person") return isArgument ? 3 : 0.5;
  // A result that is nothing but the value, as a calculator's is, was asked for to be used.
  return end - start === text.length && isAlone(event.output, text) ? 4 : 0;
}

function isAlone(output: Event["output"], text: string): boolean {
  if (typeof output !== "object") return `${output}`.length <= text.length + '{"result": }'.length;
  return isObject(output) && Object.keys(output).length === 1 && `${Object.values(output)[0]}` === text;
}

/** The names above a place, with its tool's unless it is one row of many, and the words of its line. */
function wordsAround({ event, path, text, start, end }: Spot, reach: number): readonly string[] {
  const named = stemsOfName(
    `${event.kind === "tool" && !ROW.test(path) ? event.name : ""} ${path.replace(/\d+/g, "")}`,
  );
  if (end - start === text.length) return named;
  const [from, to] = lineAround(text, start, reach);
  return [...named, ...stemsOf(`${text.slice(from, start)} ${text.slice(end, to)}`)];
}

const STEM = 5;

/** Short words are mostly grammar, in any language, and so are endings. */
function stemsOf(text: string): string[] {
  return textWords(text).flatMap((word) => {
    if (UNSPACED_LETTER.test(word)) return Array.from(word.slice(1), (_, at) => word.slice(at, at + 2));
    return word.length < STEM || /\d/.test(word) ? [] : word.slice(0, STEM);
  });
}

const stemsOfName = remembered<readonly string[]>(stemsOf);
