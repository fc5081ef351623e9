import type { Grounding, Json } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { type Event, isContainer } from "../../read/event.ts";
import { leavesOf } from "../../read/payloads.ts";
import type { Derivation } from "./derive.ts";
import type { Holding, Holdings, Ledger } from "./holdings.ts";
import type { KnownNames } from "./known-names.ts";
import type { Sample } from "./passages.ts";
import { type Value, valueOfLeaf } from "./value.ts";
import { valuesInText } from "./values-in-text.ts";

/** One value that a step relied on, and, once resolved, where it came from. */
export interface Use {
  value: Value | { type: "passage"; text: string; core?: undefined; idOf?: undefined; otherReading?: undefined };
  path: string;
  key: string;
  /** It is a whole argument, rather than something inside a text. */
  whole: boolean;
  ledgers: Ledger[];
  coreLedgers?: Ledger[];
  /** A passage has these, and no ledgers. They are many, and are let go once it is resolved. */
  samples?: Sample[];

  grounding: Grounding;
  confidence: number;
  /** A copied value has none if no holder clearly wins. It then came from one of `alsoFrom`. */
  origin?: Holding;
  /** It relied on these too: the latest time that the origin was read again, or the other sources of a passage. */
  alsoFrom?: Holding[];
  alternatives?: Event[];
  derivation?: Derivation;
  contradicts?: Contradiction;
}

/** What a date or a quantity should plainly have been, going by a request or a record. */
export interface Contradiction {
  event: Event;
  /** In the argument's own form and unit, such as "2025-03-14" or "45000". */
  expected: string;
  /** The words of `event` that say so. */
  excerpt: string;
}

const MAX_VALUES_IN_TEXT = 200;

/** What a step says on its own account: a model's words, or an action's arguments. */
export function statedBy(event: Event): Json | undefined {
  if (event.kind === "model" || event.kind === "output") return event.output;
  if (event.kind === "other" || event.kind === "world" || isContainer(event)) return undefined;
  if (event.kind !== "input") return event.input;
  // A sub-agent's brief only passes on what the delegating call stated.
  return event.role === "agent" && event.delegation?.input === undefined ? event.input : undefined;
}

/** Lists what `event` relies on, and has `holdings` watch for it. */
export function usesOf(event: Event, holdings: Holdings, names: KnownNames): Use[] {
  const uses: Use[] = [];
  const isSpeech = event.kind === "model" || event.kind === "output" || event.kind === "input";
  for (const leaf of leavesOf(statedBy(event))) {
    const { path, key } = leaf;
    const add = (value: Use["value"], whole: boolean, ledgers: Ledger[], samples?: Sample[]): void => {
      uses.push(newUse(leaf, value, whole, ledgers, value.core && holdings.watch(value.core), samples));
    };
    const value = isSpeech && path === "" ? undefined : valueOfLeaf(leaf);
    if (value) add(value, !isSpeech, holdings.watch(value));
    if (typeof leaf.value !== "string" || (value && value.type !== "name")) continue;
    for (const inner of distinctValues(valuesInText(leaf.value, key), names.in(leaf.value)).slice(
      0,
      MAX_VALUES_IN_TEXT,
    )) {
      if (inner.text !== value?.text) add(inner, false, holdings.watch(inner));
    }
    const samples = value ? [] : holdings.watchPassage(leaf.value);
    if (samples.length > 0) add({ type: "passage", text: leaf.value }, false, [], samples);
  }
  // An array that grew has room to spare, and one is kept for each event.
  return uses.slice();
}

export function newUse(
  { path, key }: Pick<Use, "path" | "key">,
  value: Use["value"],
  whole: boolean,
  ledgers: Ledger[],
  coreLedgers?: Ledger[],
  samples?: Sample[],
): Use {
  return {
    value,
    path,
    key,
    whole,
    ledgers,
    coreLedgers,
    samples,
    grounding: "trivial",
    confidence: 0,
    origin: undefined,
    alsoFrom: undefined,
    alternatives: undefined,
    derivation: undefined,
    contradicts: undefined,
  };
}

function distinctValues(values: Value[], names: Value[]): Value[] {
  return names.length === 0 ? values : [...new Map([...values, ...names].map((value) => [value.text, value])).values()];
}

export function isInDoubt({ grounding, origin }: Use): boolean {
  return grounding === "copied" && !origin;
}

export function isGrounded(use: Use): boolean {
  return use.grounding === "copied" || use.grounding === "derived";
}

/** The steps that had held its value when it was used. Unlike its ledgers, this stays as it is while the run goes on. */
export function holdersOf({ origin, alsoFrom = [], alternatives = [] }: Use): Event[] {
  const given = [...(origin?.how === "given" ? [origin] : []), ...alsoFrom].map(({ event }) => event);
  return unique([...given, ...alternatives]).sort((a, b) => a.index - b.index);
}
