import { groupBy, sameJson } from "@headwater/model";
import { maxBy, unique } from "../../common/collections.ts";
import { type Event, isAction } from "../../read/event.ts";
import type { Holding, Ledger } from "./holdings.ts";
import { isMarkedAsId, kindNamedBy, wordBefore } from "./labels.ts";
import type { Mention } from "./mentions.ts";
import type { Passages, Place } from "./passages.ts";
import type { Use } from "./use.ts";
import { isUnique, SMALL_COUNT, significantDigits } from "./value.ts";
import { contenders, LONGEST_CODE, rivalAmong } from "./weigh.ts";

export type Provenance = Pick<Use, "grounding" | "confidence" | "origin" | "alsoFrom" | "alternatives" | "derivation">;

/** What is known about the step that uses a value. */
export interface User {
  event: Event;
  mentionsOf(use: Use): Mention[];
  /** Where the agent took each value from when it last used it. */
  lastSources: Map<Ledger, Holding>;
}

/** What a holder must weigh to be named for a short or round number in a text. Half is enough for an argument. */
const ENOUGH = 2;
const AGREED = "proposed by the agent, and repeated by the person";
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
  const found: Found = (origin, confidence) => ({
    grounding:
      origin.how === "given" ? "copied" : origin.derivation ? "derived" : origin.coined ? "trivial" : "ungrounded",
    confidence,
    origin,
    alsoFrom: rereading(origin, given),
    derivation: origin.derivation,
    alternatives: alternativesTo(origin, given),
  });

  if (isUnique(value)) return found(inField(first, use.key), 0.95);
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
    if (marked && marks(marked, idOf) > 0) return found(inField(marked, use.key), marks(marked, idOf) > 1 ? 0.9 : 0.7);
    if (+value.text <= SMALL_COUNT) return TRIVIAL;
  }
  return weighedOrigin(use, user, held, sources, found);
}

type Found = (origin: Holding, confidence: number) => Provenance;

/** Of the places at which one payload held a value, the one under the same name is the best evidence. */
function inField(holding: Holding, key: string): Holding {
  return (holding.key !== key && holding.elsewhere?.find((place) => place.key === key && key !== "")) || holding;
}

/** For a value that can recur by chance. `sources` are those of its holders that gave it to the agent. */
function weighedOrigin(
  use: Use,
  user: User,
  held: Holding[],
  sources: Holding[],
  found: Found,
): Provenance | undefined {
  const { value, whole, ledgers } = use;
  const [first, ledger] = [held[0], ledgers[ledgers.length - 1]];
  const digits = value.type === "number" ? significantDigits(value.text) : 0;
  const isShort = value.type === "number" && digits < 3;
  const chosen = (place: Holding, confidence: number): Provenance => {
    user.lastSources.set(ledger, place);
    return found(place, digits >= 5 ? 0.95 : confidence);
  };

  const own = held.find(({ how }) => how === "authored");
  const told = held.find(({ how, path }) => how === "authored" && path === "");
  // A person who repeats what the agent has told them adds nothing.
  const repeats = ({ event }: Holding): boolean => event.kind === "input" && !!told && told.event.index < event.index;
  // An effect hands back its record, with all that the agent put into it.
  const handsBack = ({ event }: Holding): boolean =>
    isAction(user.event) && !!event.effect && !!own && own.event.index < event.index;
  const candidates = sources.filter(
    (holding, at) =>
      !repeats(holding) &&
      !(at > 0 && handsBack(holding)) &&
      !sources.some((other) => readsAgain(holding.event, other.event)),
  );
  const isAlone = candidates.length === 1 && first === candidates[0] && !sources.some(repeats) && !first.elsewhere;
  if (isAlone && !isShort && (value.type !== "name" || value.text.length > LONGEST_CODE)) return chosen(first, 0.85);

  const close =
    candidates.length > 0 ? contenders(candidates, use, user.mentionsOf(use), user.lastSources.get(ledger)) : [];
  const weight = Math.max(...close.map(({ total }) => total));
  // What the agent stated before anything gave it stays its own, unless a later holder fits well.
  if (close.length === 0 || (first === own && weight < (own.derivation ? 2 * ENOUGH : ENOUGH))) {
    if (!own || (value.type === "name" && !whole)) return undefined;
    const agreed = !own.derivation && digits < 3 && sources.find(repeats);
    if (!agreed || !told) return found(own, digits >= 5 ? 0.95 : 0.6);
    const derivation = { expression: AGREED, origins: [told.event, agreed.event], confidence: 0.6 };
    return { grounding: "derived", confidence: 0.6, derivation };
  }
  const isWeak = isShort && weight < (whole ? ENOUGH / 2 : ENOUGH);
  if (isWeak && !whole) return TRIVIAL;
  if (!isWeak && close.length === 1) {
    const [winner] = close;
    const said = digits < 4 && winner.place.event.kind === "tool" ? sources.filter(repeats) : [];
    const rival = said.length > 0 && rivalAmong(said, winner, use, user.mentionsOf(use));
    return rival ? oneOf([winner.place, rival]) : chosen(winner.place, weight >= 2 * ENOUGH ? 0.9 : 0.7);
  }
  return oneOf(close.map(({ place }) => place));
}

function oneOf(places: Holding[]): Provenance {
  const alsoFrom = places.sort((a, b) => a.event.index - b.event.index);
  const alternatives = alsoFrom.map(({ event }) => event);
  return { grounding: "copied", confidence: 1 / Math.max(2, places.length), alsoFrom, alternatives };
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
