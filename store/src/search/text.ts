// Finding text. The indexes give the steps that have all its parts, and unless it is one such part, those are then read.
import { searchForm } from "@headwater/model";
import { DIGITS, type Grams, IDEOGRAPHS, SEARCHED, spelt, WORDS, wordsIn } from "../schema/text-forms.ts";

/** Each is a pass over the dictionary, and more would rule out little more. */
const MOST_WORDS = 4;
const AMOUNT = /^(?=.*\p{Sc})\p{Sc}? ?(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))? ?\p{Sc}?$/u;

export interface TextSearch {
  /** Conditions on a row of `runs`, and of `steps`. */
  inRun: string;
  inStep: string;
  isIndexed: boolean;
  params: Record<string, string | string[]>;
}

/** One way for a text to match. */
interface Match {
  holds(column: string): string;
  /** What an index can tell of every step for which it holds. */
  hints: string[];
  /** The hints hold for no other step. */
  isExact?: boolean;
}

type Bind = (value: string | string[]) => string;

/** For a row that holds any of the texts. */
export function textSearch(typed: string[]): TextSearch {
  const params: TextSearch["params"] = {};
  const bind: Bind = (value) => {
    const name = `text${Object.keys(params).length}`;
    params[name] = value;
    return `{${name}:${Array.isArray(value) ? "Array(String)" : "String"}}`;
  };
  const texts = typed.map((text) => searchForm(text).trim());
  const matches = texts.flatMap((text) => [substring(text, bind), ...amounts(text, bind)]);
  const isIndexed = matches.length > 0 && matches.every(({ hints }) => hints.length > 0);
  const mayHold = anyOf(matches.map(({ hints }) => hints.join(" AND ")));
  const holds = (column: string): string => anyOf(matches.map((match) => match.holds(column)));
  const conditions = [isIndexed && mayHold, !matches.every(({ isExact }) => isExact) && holds(SEARCHED)];
  return { inRun: holds("text"), inStep: conditions.filter(Boolean).join(" AND "), isIndexed, params };
}

const anyOf = (conditions: string[]): string => `(${conditions.join(" OR ")})`;

function substring(text: string, bind: Bind): Match {
  const bound = bind(text);
  const holds = (column: string): string => `position(${column}, ${bound}) > 0`;
  const hasWord = (word: string): string => `${WORDS} LIKE ${bind(`%${spelt(word)}%`)}`;
  // One Latin letter is in most words.
  const words = wordsIn(text).filter((word) => spelt(word).length > 1);
  if (words[0] === text) return { holds, hints: [hasWord(text)], isExact: true };
  const forms = [DIGITS, IDEOGRAPHS];
  const isExact = forms.some((form) => text.length === form.length && form.of(text) === text && !text.includes(" "));
  const longest = words.filter((word) => word.length > 2).sort((a, b) => b.length - a.length);
  const hints = forms.flatMap((form) => hasGrams(form, form.of(text), bind));
  return { holds, hints: [...hints, ...longest.slice(0, MOST_WORDS).map(hasWord)], isExact };
}

function hasGrams({ sql, length }: Grams, text: string, bind: Bind): string[] {
  const grams = Array.from({ length: text.length - length + 1 }, (_, at) => text.slice(at, at + length));
  return grams.length > 0 ? [`hasAll(${sql}, ${bind(grams)})`] : [];
}

/** Tools seldom write a currency sign, so `$1,200.50` is also the number 1200.5, where that is not part of another. */
function amounts(text: string, bind: Bind): Match[] {
  const [, typedWhole, typedFraction = ""] = AMOUNT.exec(text) ?? [];
  if (!typedWhole) return [];
  const [plain, fraction] = [typedWhole.replaceAll(",", ""), typedFraction.replace(/0+$/, "")];
  const ending = fraction ? `\\.${fraction}0*` : "(\\.0+)?";
  return [...new Set([plain, plain.replace(/\B(?=(\d{3})+$)/g, ",")])].map((whole) => {
    const pattern = bind(`(^|[^\\w.,]|\\D,)${whole}${ending}($|[^\\w.,]|[.,](\\D|$))`);
    const starts = (fraction ? [`.${fraction}`] : [" ", "."]).map((end) => DIGITS.of(` ${whole}${end}`));
    return {
      holds: (column) => `match(${column}, ${pattern})`,
      hints: [anyOf(starts.flatMap((start) => hasGrams(DIGITS, start, bind)))],
    };
  });
}
