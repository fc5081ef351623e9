import { groupBy, sameJson } from "@headwater/model";
import { maxBy, unique } from "../../common/collections.ts";
import { type Event, isAction } from "../../read/event.ts";
import { type Holding, type Ledger, placesOf } from "./holdings.ts";
import { isMarkedAsId, kindNamedBy, wordBefore } from "./labels.ts";
import type { Mention } from "./mentions.ts";
import type { Passages, Place } from "./passages.ts";
import type { Use } from "./use.ts";
import { isUnique, SMALL_COUNT, significantDigits } from "./value.ts";
import { type Weight, weigherFor } from "./weigh.ts";

export type Provenance = Pick<Use, "grounding" | "confidence" | "origin" | "alsoFrom" | "alternatives" | "derivation">;

/** What is known about the step that uses a value. */
export interface User {
  event: Event;
  mentionsOf(use: Use): Mention[];
  /** Where the agent took each value from when it last used it. */
  lastSources: Map<Ledger, Holding>;
}

/** A holder is named only if it leads every rival by this much. */
const CLEAR_LEAD = 1.5;
/** What the only holder of a round or short number must weigh. */
const ENOUGH = 2;
/** A holder that weighs no more has it in another unit or spelling, and is no candidate. */
const UNLIKE = -1.5;
const MAX_ALTERNATIVES = 5;
/** A passage that this many events hold is boilerplate. */
const BOILERPLATE_HOLDERS = 8;
const TRIVIAL: Provenance = { grounding: "trivial", confidence: 0 };

export function holdingsOf(ledgers: Ledger[] = []): Holding[] {
  if (ledgers.length <= 1) return ledgers[0]?.holdings ?? [];
  return ledgers.flatMap((ledger) => ledger.holdings).sort((a, b) => a.event.index - b.event.index);
}

/** Where a value came from, if anything held it before. */
export function originOf(use: Use, user: User): Provenance | undefined {
  const { value, whole } = use;
  const held = seenBy(
    user.event,
    holdingsOf(use.ledgers).filter(({ how, event }) => how !== "echoed" && event !== user.event),
  );
  const first = held.at(0);
  if (!first) return value.idOf !== undefined && +value.text <= 1 ? TRIVIAL : undefined;
  const given = held.filter(({ how }) => how === "given");
  const found = (origin: Holding, confidence: number): Provenance => ({
    grounding:
      origin.how === "given" ? "copied" : origin.derivation ? "derived" : origin.coined ? "trivial" : "ungrounded",
    confidence,
    origin,
    alsoFrom: rereading(origin, given),
    derivation: origin.derivation,
    alternatives: alternativesTo(origin, given),
  });

  const digits = value.type === "number" ? significantDigits(value.text) : 0;
  const inOwnField = (holding: Holding): Holding =>
    holding.elsewhere?.find(({ key }) => key === use.key && key !== holding.key) ?? holding;
  if (isUnique(value)) return found(inOwnField(first), 0.95);
  if (value.type === "name") {
    // Words that the instructions introduce are the task's vocabulary: its enum members.
    if (first.event.role === "system" && !/\p{Lu}|\d/u.test(value.text)) return undefined;
    if (!whole && (first.event.role === "system" || first.how === "authored")) return undefined;
  }
  // A delegating call that passes on what its sub-agent found is not a second source.
  const sources = given.filter(({ event }) => !held.some((other) => other.event.delegation === event));
  if (value.idOf !== undefined) {
    const { idOf } = value;
    const marked = maxBy(sources, (holding) => marks(holding, idOf));
    if (marked && marks(marked, idOf) > 0) return found(inOwnField(marked), marks(marked, idOf) > 1 ? 0.9 : 0.7);
    if (+value.text <= SMALL_COUNT) return TRIVIAL;
  }

  // The rest can coincide. A person who repeats what the agent has told them adds nothing.
  const told = held.find(({ how, path }) => how === "authored" && path === "");
  const repeats = ({ event }: Holding): boolean => event.kind === "input" && !!told && told.event.index < event.index;
  const own = held.find(({ how }) => how === "authored");
  // An effect hands back its record, with all that the agent put into it.
  const handsBack = ({ event }: Holding): boolean => isAction(user.event) && !!event.effect && !!own && own.event.index < event.index;
  const candidates = sources.filter(
    (holding, at) =>
      !repeats(holding) &&
      !(at > 0 && handsBack(holding)) &&
      !sources.slice(0, at).some(({ event }) => readsAgain(holding.event, event)),
  );
  const chosen = (place: Holding, confidence: number): Provenance => {
    user.lastSources.set(use.ledgers[use.ledgers.length - 1], place);
    return found(place, digits >= 5 ? 0.95 : confidence);
  };
  const isShort = value.type === "number" && digits < 3;
  if (candidates.length === 1 && first === candidates[0] && !first.elsewhere && value.type !== "name" && !isShort)
    return chosen(first, 0.85);

  const [best, ...rivals] = contenders(candidates, use, user);
  if (!best || (first.how === "authored" && best.total < (first.derivation ? 2 * ENOUGH : ENOUGH))) {
    if (!own || (value.type === "name" && !whole)) return undefined;
    const agreed = !own.derivation && digits < 3 && sources.find(repeats);
    if (!agreed || !told) return found(own, 0.6);
    const derivation = { expression: AGREED, origins: [told.event, agreed.event], confidence: 0.6 };
    return { grounding: "derived", confidence: 0.6, derivation };
  }
  const isWeak = isShort && best.total < ENOUGH;
  if (isWeak && !whole) return TRIVIAL;
  if (!isWeak && rivals.length === 0) return chosen(best.place, best.total >= 2 * ENOUGH ? 0.9 : 0.7);
  const possible = [best, ...rivals].map(({ place }) => place).sort((a, b) => a.event.index - b.event.index);
  return {
    grounding: "copied",
    confidence: 1 / Math.max(2, possible.length),
    alsoFrom: possible,
    alternatives: possible.map(({ event }) => event),
  };
}

const AGREED = "proposed by the agent, and repeated by the person";

type Contender = Weight & { place: Holding };

/** The holders that may be the source, each at its best place. A text may mean another at each mention. */
function contenders(candidates: Holding[], use: Use, user: User): Contender[] {
  if (candidates.length === 0) return [];
  const last = user.lastSources.get(use.ledgers[use.ledgers.length - 1]);
  const byMention = user.mentionsOf(use).map((mention) => {
    const weigh = weigherFor(mention, use);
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

/** Then the later one is no rival: the value came into the run with the earlier. */
function givesSameFact(earlier: Contender, later: Contender, { value, whole }: Use): boolean {
  if (earlier.place.event.role === "person") return whole || earlier.total >= later.total;
  if (earlier.record < later.record) return false;
  if (value.type === "name" || (value.type === "number" && significantDigits(value.text) >= 5)) return true;
  return later.record >= 3 && earlier.place.key === later.place.key;
}

function rereading(origin: Holding, given: Holding[]): Holding[] | undefined {
  const latest = given.findLast(({ event }) => readsAgain(event, origin.event));
  return latest && [latest];
}

function alternativesTo(origin: Holding, given: Holding[]): Event[] | undefined {
  const others = given.filter(({ event }) => event !== origin.event);
  return others.length === 0 ? undefined : unique(others.map(({ event }) => event)).slice(0, MAX_ALTERNATIVES);
}

/** A sub-agent that found a value for itself, before any brief gave it, did not get it from the rest of the run. */
function seenBy({ delegation }: Event, held: Holding[]): Holding[] {
  if (!delegation) return held;
  const own = held.filter(({ event }) => event.delegation === delegation);
  return own[0]?.how === "given" && own[0].event.kind !== "input" ? own : held;
}

function readsAgain(later: Event, first: Event): boolean {
  if (later.index <= first.index || later.kind !== "tool" || later.effect || later.name !== first.name) return false;
  return later.target === first.target && sameJson(later.input, first.input);
}

/** How clearly a holder shows a short number to be an id of this kind: 1 for an id, and 1 for the kind. */
function marks({ event, path, key, text, start }: Holding, kind: string): number {
  const label = start > 0 ? wordBefore(text, start) : key;
  const named = kindNamedBy(label);
  if (kind !== "" && named === kind) return 2;
  if (!isMarkedAsId(key, text, start) || (kind !== "" && named !== "" && label !== "#")) return 0;
  return kind !== "" && `${event.name} ${path}`.toLowerCase().includes(kind) ? 2 : 1;
}

/** The event that first held most of the passage's samples, and others that first held several. */
export function originOfPassage({ samples = [], key }: Use, user: Event, passages: Passages): Provenance | undefined {
  // An agent that repeats its own phrasing, or its own command, has learnt nothing from itself.
  const repeatsItself = (held: Place): boolean =>
    held.how === "authored" &&
    held.event.actor === user.actor &&
    (user.kind === "model" || (key !== "" && held.key === key));
  const telling = samples.filter((sample) => {
    const holders = passages.holdersOf(sample);
    if (holders === 0 || holders >= BOILERPLATE_HOLDERS) return false;
    const first = passages.firstPlaceOf(sample);
    return first.event !== user && !repeatsItself(first);
  });
  if (telling.length === 0) return undefined;
  const [most, ...others] = [...groupBy(telling, (sample) => passages.firstPlaceOf(sample).event).values()]
    .filter(({ length }) => length >= Math.min(2, samples.length))
    .sort((a, b) => b.length - a.length);
  if (!most) return undefined;
  const origin = passages.firstHoldingOf(most[0]);
  const mostly = most.length >= 0.8 * samples.length && origin.how === "given";
  return {
    grounding: mostly ? "copied" : "trivial",
    confidence: most.length > 2 ? 0.9 : 0.7,
    origin,
    alsoFrom: others.map(([first]) => passages.firstHoldingOf(first)).filter(({ how }) => how === "given"),
  };
}
