import { isSettling, Unsettled } from "../../common/flow.ts";
import { UndoableSet } from "../../common/undo.ts";
import { type Event, isAction } from "../../read/event.ts";
import { type Path, type Scalar, visitPayload } from "../../read/payloads.ts";
import { PhraseTable } from "./phrase-table.ts";
import { type Grams, gramsOf, Sieve } from "./sieve.ts";
import { type Value, valueOfLeaf } from "./value.ts";
import { MAX_SEARCHED } from "./values-in-text.ts";
import { Words } from "./words.ts";

const NAME_KEY = /name$/i;
/** Lower-case words, and those joined by signs, are a phrase or a keyword. */
const MAY_BE_NAME = /^[\p{Lu}\p{Lo}][\p{L}\p{M}'’. -]+$/u;

/**
 * The names of several words that a run's calls pass, or that its results label as names. Capitals show where a name
 * stands in a sentence only in some scripts, and only if they are used with care. These are found in any.
 */
export class KnownNames {
  private readonly table = new PhraseTable();
  private readonly names: Value[] = [];
  /** The table cannot forget, so all of its names must be learnt again when the tail is. */
  private readonly learnt = new UndoableSet<Value>();
  private readonly words = new Words();

  /** The texts in which names were sought for good, and the names that were learnt since. */
  private readonly searched = new Sieve<string>((text, found) => found(text));
  private readonly fresh = new Map<Value, Grams>();

  learnFrom(event: Event): void {
    if (!isAction(event)) return;
    visitPayload(event.input ?? null, this.addArgument);
    visitPayload(event.output ?? null, this.addResult);
  }

  /** A new name in a text that is settled would have been one of its values. */
  checkEarlierTexts(): void {
    if (this.learnt.size < this.names.length) throw new Unsettled();
    const texts = this.searched.mayHold([...this.fresh.values()]);
    if (texts.some((text) => this.find(text).some((name) => this.fresh.has(name)))) throw new Unsettled();
    this.fresh.clear();
  }

  in(text: string): Value[] {
    const searched = text.slice(0, MAX_SEARCHED);
    if (isSettling()) this.searched.items.push(searched);
    return this.find(searched);
  }

  private find(text: string): Value[] {
    if (this.names.length === 0) return [];
    const found = new Set<Value>();
    this.table.find(this.words.read(text), (phrase) => found.add(this.names[phrase]));
    return [...found];
  }

  private readonly addArgument = (value: Scalar, _: Path, key: string): unknown =>
    typeof value === "string" && this.add(key, value);

  private readonly addResult = (value: Scalar, _: Path, key: string): unknown =>
    typeof value === "string" && NAME_KEY.test(key) && this.add(key, value);

  private add(key: string, text: string): void {
    if (text.length > 60 || !MAY_BE_NAME.test(text)) return;
    const name = valueOfLeaf({ key, value: text });
    const words = this.words.read(text);
    if (name?.type !== "name" || words.count <= 1) return;
    const phrase = this.table.add(words, 0, words.count);
    this.names[phrase] ??= name;
    const known = this.names[phrase];
    if (known.text !== name.text && !this.learnt.has(known)) throw new Unsettled();
    this.learnt.add(known);
    if (known === name && this.searched.items.length > 0) this.fresh.set(name, gramsOf(words));
  }
}
