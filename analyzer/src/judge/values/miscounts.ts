import { isObject, type Json, stepName } from "@headwater/model";
import { count, flatMap, maxBy } from "../../common/collections.ts";
import type { Event } from "../../read/event.ts";
import { nameWords, textOf, textWords } from "../../read/payloads.ts";
import type { Misreading } from "./misreadings.ts";

const COUNT = /\b(?:there (?:are|were)|found|have|has|total of) (?:\w+ )?\**(\d{1,3})\** (\p{L}[^.!?\n]*)/iu;
/** Far quicker to rule out. */
const MAY_COUNT = /\d\** /;

/** A model told how many records it had just been shown, and was a little off. */
export function findMiscounts(models: Event[]): Misreading[] {
  return flatMap(models, (model) => {
    const opening = textOf(model.output).slice(0, 500);
    if (!MAY_COUNT.test(opening)) return [];
    const [, said, what] = COUNT.exec(opening) ?? [];
    const source = said ? model.causes.findLast(({ from }) => from.kind === "tool")?.from : undefined;
    const records = source && longestList(source.output);
    if (!source || !records || Math.abs(records.length - +said) > records.length / 4) return [];
    // "11 available options" is a count of those whose `available` is true.
    const words = new Set(textWords(what));
    const flag = Object.keys(records[0]).find(
      (key) => typeof records[0][key] === "boolean" && nameWords(key).some((word) => words.has(word)),
    );
    const actual = flag ? count(records, (record) => record[flag]) : records.length;
    if (actual === +said || (!flag && +said < actual)) return [];
    return {
      action: model,
      reader: model,
      source,
      description: `counted ${said} where ${stepName(source)} gave ${actual}`,
    };
  });
}

function longestList(result: Json | undefined): Record<string, Json>[] | undefined {
  const children = (value: Json | undefined): Json[] =>
    typeof value === "object" && value !== null ? Object.values(value) : [];
  const lists = [result, ...children(result)]
    .map(children)
    .flatMap((items) => (items.length > 1 && items.every(isObject) ? [items] : []));
  return maxBy(lists, (items) => items.length);
}
