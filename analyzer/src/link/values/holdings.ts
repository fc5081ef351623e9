import type { Json } from "@headwater/model";
import { plus } from "../../common/collections.ts";
import { isSettling } from "../../common/flow.ts";
import { willChange } from "../../common/undo.ts";
import type { Event } from "../../read/event.ts";
import { type Path, pointer, visitPayload } from "../../read/payloads.ts";
import type { Derivation } from "./derive.ts";
import { isMarkedAsId } from "./labels.ts";
import { PASSAGE_WORDS, Passages, type Place, type Sample } from "./passages.ts";
import { MAX_PHRASE_WORDS, PhraseTable } from "./phrase-table.ts";
import { type Quantity, quantitiesIn } from "./quantities.ts";
import { type Grams, gramsOf, Sieve } from "./sieve.ts";
import { isNegativeAt } from "./signs.ts";
import { spelledNumbersIn } from "./spelled-numbers.ts";
import type { Value } from "./value.ts";
import { Words } from "./words.ts";

/** An event had a value at some place in its payload. */
export interface Holding {
  event: Event;
  /** `given` to the agent; `authored` by it; or `echoed` by a tool that had been passed it. */
  how: "given" | "authored" | "echoed";
  path: string;
  key: string;
  /** The leaf that held it, and where. */
  text: string;
  start: number;
  end: number;
  derivation?: Derivation;
  /** The agent went on to give this name to something that it made. */
  coined?: boolean;
  /** A few of the other places at which the same result or message held it. */
  elsewhere?: Holding[];
}

/** Who has held one spelling of one value, so far. */
export interface Ledger {
  /** The first few and the latest few, which keeps a value that is in every step cheap. */
  holdings: Holding[];
  holders: number;
  isQuantity: boolean;
}

/** A payload in which values are sought. What `passedIn` holds too is an echo. */
interface Source {
  event: Event;
  payload: Json;
  how: "given" | "authored";
  passedIn?: Json;
}

type Found<T> = (what: T, path: Path, key: string, text: string, start: number, end: number) => void;

const JOINED_BEFORE = /^[\p{L}\d][-_.]$/u;
const JOINED_AFTER = /^(?:[-_][\p{L}\d]|\.\d)/u;
const FIELD_NAME = /^(?![A-Z]+$)[a-zA-Z_]*$/;
const FIRST_KEPT = 4;
const LATEST_KEPT = 8;
/** How many further places in one payload are kept: the next few of a quantity, and then those in other fields. */
const NEXT_PLACES = 3;
const MAX_PLACES = 11;

/**
 * Who held which value. The values that steps use are named first, so that a payload is read once, for those alone,
 * and memory follows what is used rather than what is seen. In a run that grows, one that is named late is recalled.
 */
export class Holdings {
  readonly passages = new Passages();
  private readonly phrases = new PhraseTable();
  private readonly phraseLedgers: Ledger[] = [];
  private readonly quantities = new Map<string, Ledger>();
  private readonly words = new Words();
  private readonly past = new Sieve(textsOf);
  /** What has been watched since the last recall. */
  private readonly fresh = new Map<Ledger | Sample, Grams>();

  /** Starts to watch for a value. Gives one ledger for each way in which it can be held. */
  watch({ type, text, idOf }: Value): Ledger[] {
    const ledgers =
      type === "number" || type === "date"
        ? spellingsSought(text, type).map((name) => this.quantity(name, type === "date" ? text.slice(-5) : text))
        : this.phrase(text);
    // Account numbers are printed in groups of four.
    if (/^[A-Z]{0,2}\d{2}[A-Z\d]{12,30}$/.test(text)) ledgers.push(...this.phrase(text.replace(/.{4}/g, "$& ")));
    // An id has a ledger of its own, so that counts of the same size cannot crowd it out.
    if (idOf !== undefined) ledgers.unshift(this.quantity(`id ${text}`, text));
    return ledgers;
  }

  /** Starts to watch for evenly spread samples of a longer text. */
  watchPassage(text: string): Sample[] {
    if (text.length < PASSAGE_WORDS) return [];
    return this.passages.watch(this.words.read(text), (sample, from, to) => this.noteFresh(sample, from, to));
  }

  /** Notes every watched value in `payload` as held by `event`. What `passedIn` holds too is an echo. */
  record(event: Event, payload: Json | undefined, how: "given" | "authored", passedIn?: Json): void {
    if (payload === undefined) return;
    const source = { event, payload, how, passedIn };
    if (isSettling()) this.past.items.push(source);
    this.read(source);
  }

  /** Seeks the values that are newly watched in the payloads that were recorded before. */
  recall(): void {
    for (const source of this.past.mayHold([...this.fresh.values()])) this.read(source, this.fresh);
    this.fresh.clear();
  }

  private read({ event, payload, how, passedIn }: Source, only?: Map<Ledger | Sample, unknown>): void {
    const echoes = passedIn === undefined ? undefined : this.heldIn(passedIn);
    const howHeld = (what: Ledger | Sample): Holding["how"] => (echoes?.has(what) ? "echoed" : how);
    let place: Place | undefined;
    const noteSample: Found<Sample> = (sample, path, key, text, start, end) => {
      if (only && !only.has(sample)) return;
      const how = howHeld(sample);
      // A later leaf with the same text holds no sample first, so it needs no place of its own.
      if (place?.text !== text || place.how !== how) place = { event, how, path: pointer(path), key, text };
      this.passages.note(sample, place, start, end);
    };
    const note: Found<Ledger> = (ledger, path, key, text, start, end) => {
      if (only && !only.has(ledger)) return;
      const { holdings } = willChange(ledger);
      const last = holdings.at(-1);
      if (last?.event === event) {
        // What a model said in words stays its first statement, whatever its calls go on to pass.
        if (last.how !== "given" || !isWorthKeeping(ledger, last, key, text, start)) return;
        const place = { event, how, path: pointer(path), key, text, start, end };
        willChange(last).elsewhere = last.elsewhere?.concat(place) ?? [place];
        return;
      }
      const kept = ledger.holders++ < FIRST_KEPT + LATEST_KEPT ? holdings : holdings.toSpliced(FIRST_KEPT, 1);
      ledger.holdings = plus(kept, { event, how: howHeld(ledger), path: pointer(path), key, text, start, end });
    };
    this.search(payload, note, noteSample);
    if (event.role !== "person" || typeof payload !== "string" || this.quantities.size === 0) return;
    for (const { canonical, start, end } of spelledNumbersIn(payload)) {
      const ledger = this.quantities.get(canonical);
      if (ledger) note(ledger, [], "", payload, start, end);
    }
  }

  private heldIn(payload: Json): Set<Ledger | Sample> {
    const held = new Set<Ledger | Sample>();
    const add = (what: Ledger | Sample): unknown => held.add(what);
    this.search(payload, add, add);
    return held;
  }

  private search(payload: Json, found: Found<Ledger>, foundSample: Found<Sample>): void {
    const inText = (text: string, path: Path, key: string): void => {
      const words = this.words.read(text);
      this.phrases.find(words, (phrase, start, end) => {
        if (isWholeToken(text, start, end)) found(this.phraseLedgers[phrase], path, key, text, start, end);
      });
      this.passages.find(words, (sample, start, end) => foundSample(sample, path, key, text, start, end));
      if (this.quantities.size === 0) return;
      for (const quantity of quantitiesIn(text)) offer(quantity, text, path, key);
    };
    const offer = ({ type, canonical, start, end }: Quantity, text: string, path: Path, key: string): void => {
      for (const name of type === "date" ? datesOffered(canonical) : [canonical]) {
        const ledger = this.quantities.get(name);
        if (!ledger) continue;
        found(ledger, path, key, text, start, end);
        const asId = this.quantities.get(`id ${name}`);
        if (asId && isMarkedAsId(key, text, start)) found(asId, path, key, text, start, end);
      }
    };
    visitPayload(
      payload,
      (value, path, key) => {
        if (typeof value === "string") inText(value, path, key);
        else if (typeof value === "number" && this.quantities.size > 0) {
          const text = `${value}`;
          offer({ type: "number", canonical: `${Math.abs(value)}`, start: 0, end: text.length }, text, path, key);
        }
      },
      // A key is data too where a map is keyed by id. A plain word there is only a field's name.
      (key, path) => {
        if (!FIELD_NAME.test(key)) inText(key, path, "");
      },
    );
  }

  private phrase(text: string): Ledger[] {
    const words = this.words.read(text);
    if (words.count === 0) return [];
    const { phraseLedgers } = this;
    const from = Math.max(0, words.count - MAX_PHRASE_WORDS);
    const phrase = this.phrases.add(words, from, words.count);
    if (phrase === phraseLedgers.length) {
      phraseLedgers.push(newLedger(false));
      this.noteFresh(phraseLedgers[phrase], from, words.count);
    }
    return [phraseLedgers[phrase]];
  }

  /** Every quantity that the ledger stands for has the words of `common`. */
  private quantity(name: string, common: string): Ledger {
    const known = this.quantities.get(name);
    if (known) return known;
    const ledger = newLedger(true);
    this.quantities.set(name, ledger);
    this.noteFresh(ledger, 0, this.words.read(common).count);
    return ledger;
  }

  /** Its words are the ones that were read last. */
  private noteFresh(watched: Ledger | Sample, from: number, to: number): void {
    if (this.past.items.length > 0) this.fresh.set(watched, gramsOf(this.words, from, to));
  }
}

/** All that `search` could find a value in: the texts as they stand, and their quantities as they are compared. */
function textsOf({ payload, event }: Source, found: (text: string) => void): void {
  const inText = (text: string): void => {
    found(text);
    for (const { canonical } of quantitiesIn(text)) found(canonical);
  };
  visitPayload(
    payload,
    (value) => (typeof value === "number" ? found(`${Math.abs(value)}`) : inText(`${value}`)),
    inText,
  );
  if (event.role === "person" && typeof payload === "string")
    for (const { canonical } of spelledNumbersIn(payload)) found(canonical);
}

export function placesOf(holding: Holding): Holding[] {
  return holding.elsewhere ? [holding, ...holding.elsewhere] : [holding];
}

function isWorthKeeping({ isQuantity }: Ledger, first: Holding, key: string, text: string, start: number): boolean {
  const { elsewhere = [] } = first;
  const isLike = (place: Holding): boolean =>
    (place.key === key || elsewhere.length >= MAX_PLACES) &&
    (!isQuantity || isNegativeAt(place.text, place.start) === isNegativeAt(text, start));
  return (isQuantity && elsewhere.length < NEXT_PLACES) || !(isLike(first) || elsewhere.some(isLike));
}

function newLedger(isQuantity: boolean): Ledger {
  return { holdings: [], holders: 0, isQuantity };
}

/** A date matches the same date, or the same day where either side gives no year. */
function spellingsSought(canonical: string, type: "number" | "date"): string[] {
  if (type === "number") return [canonical];
  const day = canonical.slice(-5);
  return [canonical.startsWith("--") ? `any-${day}` : canonical, `--${day}`];
}

function datesOffered(canonical: string): string[] {
  return canonical.startsWith("--") ? [canonical] : [canonical, `any-${canonical.slice(-5)}`];
}

/** `ORD-12` is not in `ORD-12-B`, nor `v1.2` in `v1.2.3`. */
function isWholeToken(text: string, start: number, end: number): boolean {
  if (start === 0 && end === text.length) return true;
  return !JOINED_BEFORE.test(text.slice(Math.max(0, start - 2), start)) && !JOINED_AFTER.test(text.slice(end, end + 2));
}
