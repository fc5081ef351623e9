import { groupBy, sameJson } from "@headwater/model";
import { maxBy, unique } from "../../common/collections.ts";
import type { Event } from "../../read/event.ts";
import { nameWords } from "../../read/payloads.ts";
import { type Holding, type Ledger, placesOf } from "./holdings.ts";
import { fieldAt, isMarkedAsId, kindNamedBy, wordBefore } from "./labels.ts";
import type { Passages, Place } from "./passages.ts";
import type { Use } from "./use.ts";
import { SMALL_COUNT, significantDigits } from "./value.ts";

export type Provenance = Pick<Use, "grounding" | "confidence" | "origin" | "alsoFrom" | "alternatives" | "derivation">;

/** What is known about the step that uses a value. */
export interface User {
  event: Event;
  /** Events that also held one of the identifiers that it uses: they are about the same thing. */
  related(): Set<Event>;
}

/** Within this many steps, a bare number in a text is fresh enough to be the one that was meant. */
const RECENT_STEPS = 8;
const MAX_ALTERNATIVES = 5;
/** A passage that this many events hold is boilerplate. */
const BOILERPLATE_HOLDERS = 8;
const TRIVIAL: Provenance = { grounding: "trivial", confidence: 0 };

export function holdingsOf(ledgers: Ledger[] = []): Holding[] {
  if (ledgers.length <= 1) return ledgers[0]?.holdings ?? [];
  return ledgers.flatMap((ledger) => ledger.holdings).sort((a, b) => a.event.index - b.event.index);
}

/** Whether chance is ruled out: an identifier, or a number as long as one. */
export function isUnique({ type, text }: Use["value"]): boolean {
  return type === "identifier" || (type === "number" && text.length >= 7 && !text.includes("."));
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
    origin: placesOf(origin).find(({ key }) => key === use.key && key !== "") ?? origin,
    alsoFrom: rereading(origin, given),
    derivation: origin.derivation,
    alternatives: alternativesTo(origin, given),
  });

  const digits = value.type === "number" ? significantDigits(value.text) : 0;
  if (isUnique(value) || (digits >= 5 && first.how === "authored")) return found(first, 0.95);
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
    if (marked && marks(marked, idOf) > 0) return found(marked, marks(marked, idOf) > 1 ? 0.9 : 0.7);
    if (+value.text <= SMALL_COUNT) return TRIVIAL;
  }

  // The rest can coincide, so the first holder stands only until a later one is better tied to this step.
  const repeatsModel = (holding: Holding): boolean =>
    first.how === "authored" && holding.event.kind === "input" && (digits >= 3 || !!first.derivation);
  const candidates = sources.filter((holding) => !repeatsModel(holding));
  const best = maxBy(candidates, (holding) => ties(holding, use, user));
  if (!best) return value.type === "name" && !whole ? undefined : found(first, 0.6);
  if (digits >= 5) return found(best, 0.95);
  const tied = ties(best, use, user);
  if (first.derivation && tied === 0) return found(first, 0.6);
  if (tied === 0 && !whole && value.type === "number" && digits < 3) return TRIVIAL;
  if (tied >= 2) return found(best, 0.9);
  // With nothing to choose between two holders, the first is a guess.
  const rivalled = candidates.some(
    (other) => other.event !== best.event && !readsAgain(other.event, best.event) && ties(other, use, user) === tied,
  );
  return found(best, rivalled ? 0.5 : tied === 1 || digits >= 4 ? 0.75 : 0.55);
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

/** How well a holder is tied to the step that uses its value, from 0 to 2. */
function ties(holding: Holding, use: Use, user: User): number {
  const { event, key, text, start } = placesOf(holding).find(({ key }) => key === use.key) ?? holding;
  if (event.role === "system") return 0;
  const field = fieldAt(key, text, start);
  const sameField = field !== "" && nameWords(field).at(-1) === nameWords(use.key).at(-1);
  const recent = (user.event.step ?? 0) - (event.step ?? 0) <= RECENT_STEPS;
  const related = user.related().has(event);
  if (event.role === "person") return use.whole || recent || related ? 2 : 1;
  return related || (sameField && use.value.type === "name") ? 2 : sameField || recent ? 1 : 0;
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
