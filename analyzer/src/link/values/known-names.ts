import { type Event, isAction } from "../../read/event.ts";
import { type Path, type Scalar, visitPayload } from "../../read/payloads.ts";
import { PhraseTable } from "./phrase-table.ts";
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
  private readonly names = new PhraseTable<Value>();
  private readonly words = new Words();

  constructor(events: Event[]) {
    const addArgument = (value: Scalar, _: Path, key: string): unknown =>
      typeof value === "string" && this.add(key, value);
    const addResult = (value: Scalar, _: Path, key: string): unknown =>
      typeof value === "string" && NAME_KEY.test(key) && this.add(key, value);
    for (const { input = null, output = null } of events.filter(isAction)) {
      visitPayload(input, addArgument);
      visitPayload(output, addResult);
    }
  }

  in(text: string): Value[] {
    if (this.names.isEmpty) return [];
    const found = new Set<Value>();
    this.names.find(this.words.read(text.slice(0, MAX_SEARCHED)), (name) => found.add(name));
    return [...found];
  }

  private add(key: string, text: string): void {
    if (text.length > 60 || !MAY_BE_NAME.test(text)) return;
    const name = valueOfLeaf({ key, value: text });
    const words = this.words.read(text);
    if (name?.type === "name" && words.count > 1) this.names.add(words, 0, words.count, name);
  }
}
