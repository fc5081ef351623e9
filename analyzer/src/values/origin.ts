import { groupBy, maxBy, unique } from "../collections.ts";
import type { Event } from "../events/event.ts";
import { nameWords } from "../events/payloads.ts";
import type { Holding, Ledger } from "./holdings.ts";
import type { Use } from "./use.ts";
import { significantDigits } from "./value.ts";

export type Origin = Pick<Use, "grounding" | "confidence" | "origin" | "alternatives" | "derivation">;

/** What is known about the step that uses a value. */
export interface User {
  event: Event;
  /** Events that also held one of the identifiers that it uses: they are about the same thing. */
  related: Set<Event>;
}

/** Within this many steps, a bare number in a text is fresh enough to be the one that was meant. */
const RECENT_STEPS = 8;
const MAX_ALTERNATIVES = 5;
/** A passage that this many events hold is boilerplate. */
const BOILERPLATE_HOLDERS = 8;

export function holdingsOf(ledgers: Ledger[] = []): Holding[] {
  return ledgers.length === 1
    ? ledgers[0].holdings
    : ledgers.flatMap((ledger) => ledger.holdings).sort((a, b) => a.event.index - b.event.index);
}

/** Where a value came from, if anything held it before. */
export function originOf(use: Use, user: User): Origin | undefined {
  if (use.value.type === "passage") return originOfPassage(use, user);
  const held = holdingsOf(use.ledgers).filter(({ how, event }) => how !== "echoed" && event !== user.event);
  const [first] = held;
  if (!first) return undefined;
  const given = held.filter(({ how }) => how === "given");
  const found = (origin: Holding, confidence: number): Origin => ({
    grounding: origin.how === "given" ? "copied" : origin.derivation ? "derived" : "ungrounded",
    confidence,
    origin,
    derivation: origin.derivation,
    alternatives: unique(given.map(({ event }) => event).filter((event) => event !== origin.event)).slice(
      0,
      MAX_ALTERNATIVES,
    ),
  });

  const digits = use.value.type === "number" ? significantDigits(use.value.text) : 0;
  if (use.value.type === "identifier" || digits >= 5) return found(first, 0.95);
  if (use.value.type === "name") {
    // Words that the instructions introduce are the task's vocabulary: its enum members.
    if (first.event.role === "system" && !/\p{Lu}|\d/u.test(use.value.text)) return undefined;
    if (!use.whole && (first.event.role === "system" || first.how === "authored")) return undefined;
  }

  // The rest can coincide, so the first holder stands only until a later one is better tied to this step.
  const repeatsModel = (holding: Holding): boolean =>
    first.how === "authored" && holding.event.kind === "input" && (digits >= 3 || !!first.derivation);
  const best = maxBy(
    given.filter((holding) => !repeatsModel(holding)),
    (holding) => ties(holding, use, user),
  );
  if (!best) return use.value.type === "name" && !use.whole ? undefined : found(first, 0.6);
  const tied = ties(best, use, user);
  if (first.derivation && tied === 0) return found(first, 0.6);
  if (tied === 0 && !use.whole && use.value.type === "number" && digits < 3)
    return { grounding: "trivial", confidence: 0 };
  return found(best, tied >= 2 ? 0.9 : tied === 1 || digits >= 4 ? 0.75 : 0.55);
}

function ties({ event, key }: Holding, use: Use, user: User): number {
  if (event.role === "system") return 0;
  const sameField = key !== "" && nameWords(key).at(-1) === nameWords(use.key).at(-1);
  const recent = (user.event.step ?? 0) - (event.step ?? 0) <= RECENT_STEPS;
  const related = user.related.has(event);
  if (event.role === "person") return use.whole || recent || related ? 2 : 1;
  return related || (sameField && use.value.type === "name") ? 2 : sameField || recent ? 1 : 0;
}

/** The event that first held most of the passage's samples. */
function originOfPassage({ ledgers }: Use, { event: user }: User): Origin | undefined {
  const firsts = ledgers.flatMap(({ holdings: [first], holders }) =>
    first && first.event !== user && holders < BOILERPLATE_HOLDERS ? first : [],
  );
  const samples = maxBy(groupBy(firsts, ({ event }) => event).values(), ({ length }) => length) ?? [];
  const [origin] = samples;
  if (!origin || samples.length < Math.min(2, ledgers.length)) return undefined;
  // An agent that repeats its own phrasing has learnt nothing from itself.
  if (origin.how === "authored" && user.kind === "model" && origin.event.actor === user.actor) return undefined;
  const mostly = samples.length >= 0.8 * ledgers.length && origin.how === "given";
  return { grounding: mostly ? "copied" : "trivial", confidence: samples.length > 2 ? 0.9 : 0.7, origin };
}
