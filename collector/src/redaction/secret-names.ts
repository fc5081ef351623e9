// The names under which a value is a secret, whether they name an attribute, a JSON member or a variable in text.
import { isPlaceholder } from "./placeholders.ts";

/** Says whether a value under some name is a secret. */
export type ValueTest = (value: string) => boolean;

export interface SecretNames {
  /** A pattern for the last word of every such name. */
  endings: string;
  testFor(name: string): ValueTest | undefined;
}

/** The test of a configured name. It also covers all that is nested under the name. */
export const anyValue: ValueTest = (value) => value.trim() !== "";

const isGiven: ValueTest = (value) => !isPlaceholder(value);
const looksRandom: ValueTest = (value) =>
  value.length >= 16 && /\d/.test(value) && /[a-z]/i.test(value) && !/\s|^[/.~]/.test(value) && isGiven(value);

/** For names in snake case. The first that fits decides. */
const DEFAULTS: [name: RegExp, test?: ValueTest][] = [
  [/(?:^|_)(?:is|has|use|show|needs?|requires?)_[a-z]+$/],
  // These tokens mark a place, a request or a feature, and give access to nothing.
  [
    /(?:page|paging|pagination|next|continuation|cursor|sync|resume|idempotency|client|request|lease|fencing|trial)_?token$/,
  ],
  [/pass(?:word|wd|phrase)$|secret$|(?:^|_)(?:db|smtp|mail|redis|admin)_pass$/, isGiven],
  [
    /(?:api|secret|secret_?access|private|account|shared_?access|signing|encryption|master|subscription)_?key$/,
    isGiven,
  ],
  [/(?:access|refresh|auth|api|bearer|session|security|bot|private)_?token$/, isGiven],
  // The shell's PWD is a folder.
  [/(?:^|_)pwd$/, (value) => isGiven(value) && !/^(?:[/~.]|[A-Z]:\\)/.test(value)],
  // A business has authorizations too, such as "approved by Kim".
  [/authorization$/, (value) => isGiven(value) && /[^\p{L}\s.,]|\p{Ll}\p{Lu}/u.test(value)],
  [/(?:^|_)cookie$/, (value) => /^[\w.-]+=[^\s;]/.test(value)],
  [/(?:^|_)(?:token|credentials?|access_?key)$/, looksRandom],
];
const DEFAULT_ENDINGS = "pass(?:word|wd|phrase)?|pwd|secret|key|token|authorization|cookie|credentials?";

export function secretNames(useDefaults: boolean, configured: string[]): SecretNames | undefined {
  const own = configured.map(wordsOf);
  const endings = [...(useDefaults ? [DEFAULT_ENDINGS] : []), ...own.map((words) => words.at(-1))].join("|");
  if (endings === "") return undefined;
  const ending = new RegExp(`(?:${endings})$`, "i");
  const ownName = new RegExp(`(?:^|_)(?:${own.map((words) => words.join("_?")).join("|")})$`);
  return {
    endings,
    testFor(name) {
      // A list that was flattened leaves a number after its name.
      const tail = name.slice(-100).replace(/\.\d+$/, "");
      if (!ending.test(tail)) return undefined;
      const snake = wordsOf(tail).join("_");
      if (own.length > 0 && ownName.test(snake)) return anyValue;
      return useDefaults ? DEFAULTS.find(([pattern]) => pattern.test(snake))?.[1] : undefined;
    },
  };
}

export function wordsOf(name: string): string[] {
  const spaced = name.replace(/(\p{Ll}|\d)(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})/gu, "$1$3 $2$4");
  return spaced.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}
