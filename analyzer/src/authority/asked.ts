// What an approval was asked for, beside what the effect then did.
import { type ApprovalDifference, ATTR, groupBy, oneLine } from "@headwater/model";
import { count, maxBy, unique, wordSet } from "../collections.ts";
import { isProse } from "../diff/choices.ts";
import type { Event } from "../events/event.ts";
import { type Leaf, nameWords, pointer, type Scalar, visitPayload } from "../events/payloads.ts";
import { isSameValue } from "../values/same-value.ts";

/** Of the effect's arguments that have a counterpart in the request. `agreed` and `undecided` hold their paths. */
export interface Comparison {
  differences: ApprovalDifference[];
  agreed: string[];
  undecided: string[];
}

interface Field extends Leaf {
  /** Its key, however that is spelled. */
  name: string;
  /** The names above it, and the one object in which it stands. */
  within: string;
  record: string;
}

/** By name. */
export type Fields = Map<string, Field[]>;

/** These hold a call's arguments, and say nothing of what those mean. */
const WRAPPERS = wordSet("args arguments input params parameters kwargs");
/** These take their meaning from the object in which they stand. */
const GENERIC = wordSet("id name type kind key value status");
/** These are about the request or the call, and not about what it does. */
const REMARKS = wordSet(
  "reason note notes comment description summary justification message timestamp requestid idempotencykey",
);
const MAX_ITEMS = 200;
const SHOWN_LENGTH = 200;

export const isHashed = ({ span }: Event): boolean => span.attributes[ATTR.capture] === "hashed";

export function fieldsOf(event: Event): Fields {
  const fields: Field[] = [];
  if (event.input === undefined || isHashed(event)) return new Map();
  const nameOf = (key: string): string => nameWords(key).join("");
  visitPayload(event.input, (value, path, key) => {
    if (key === "") return;
    const above = path.slice(0, path.lastIndexOf(key));
    const names = above.flatMap((name) => (typeof name === "number" || WRAPPERS.has(name) ? [] : `/${nameOf(name)}`));
    fields.push({ path: pointer(path), key, value, name: nameOf(key), within: names.join(""), record: pointer(above) });
  });
  return groupBy(fields, ({ name }) => name);
}

interface Pair {
  asked: Field;
  used: Field;
  same: boolean | undefined;
}

/** A field that only one side has says nothing: a request often shows more, or less, than the call takes. */
export function compareFields(request: Fields, call: Fields, wasCut: boolean): Comparison {
  const comparison: Comparison = { differences: [], agreed: [], undecided: [] };
  const pairs: Pair[] = [];
  for (const [name, fields] of call) {
    const namesakes = request.get(name);
    if (!namesakes) continue;
    if (Math.max(namesakes.length, fields.length) > MAX_ITEMS) {
      comparison.undecided.push(`/${fields[0].key}`);
      continue;
    }
    const isUnambiguous = !GENERIC.has(name) && standInOnePlace(namesakes) && standInOnePlace(fields);
    for (const used of fields) {
      for (const asked of namesakes) {
        const isNested = isUnambiguous && (asked.within.endsWith(used.within) || used.within.endsWith(asked.within));
        if (asked.within === used.within || isNested) pairs.push({ asked, used, same: judge(asked, used, wasCut) });
      }
    }
  }
  for (const options of groupBy(withClosestItems(pairs), ({ used }) => used).values()) {
    const [{ used }] = options;
    if (options.some(({ same }) => same)) comparison.agreed.push(used.path);
    else if (options.some(({ same }) => same === undefined)) comparison.undecided.push(used.path);
    else {
      const all = options.map((option) => shown(option.asked.value));
      comparison.differences.push({
        path: used.path,
        asked: all.length === 1 ? all[0] : all,
        used: shown(used.value),
      });
    }
  }
  return comparison;
}

function standInOnePlace(fields: Field[]): boolean {
  return unique(fields.map(({ within }) => within)).length === 1;
}

/** Where a request lists several things, each thing done is held to the one that it is most like, in any order. */
function withClosestItems(pairs: Pair[]): Pair[] {
  return [...groupBy(pairs, ({ asked, used }) => `${used.record}\n${asked.within}`).values()].flatMap(
    (group) =>
      maxBy(groupBy(group, ({ asked }) => asked.record).values(), (item) => count(item, ({ same }) => same)) ?? [],
  );
}

function judge(asked: Field, used: Field, wasCut: boolean): boolean | undefined {
  const same = isSameValue(asked.value, used.value);
  if (same !== false) return same;
  const [a, b] = [`${asked.value}`, `${used.value}`];
  const mayBeCut = wasCut && typeof used.value === "string" && (a.startsWith(b) || b.startsWith(a));
  return mayBeCut || REMARKS.has(used.name) || isProse(asked) || isProse(used) ? undefined : false;
}

function shown(value: Scalar): Scalar {
  return typeof value === "string" && value.length > SHOWN_LENGTH ? oneLine(value, SHOWN_LENGTH) : value;
}
