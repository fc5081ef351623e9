// What an approval was asked for, beside what the effect then did.
import { type ApprovalDifference, ATTR, append, groupBy, oneLine } from "@headwater/model";
import { count, maxBy, unique, wordSet } from "../collections.ts";
import { isProse } from "../diff/choices.ts";
import type { Event } from "../events/event.ts";
import { type Leaf, nameWords, pointer, type Scalar, visitPayload } from "../events/payloads.ts";
import { lostContent } from "../values/capture.ts";
import { isSameValue } from "../values/same-value.ts";
import { sightOf } from "./sight.ts";

/** Of the effect's arguments. `agreed` and `notCompared` hold their paths. */
export interface Comparison {
  differences: ApprovalDifference[];
  agreed: string[];
  notCompared: string[];
}

interface Field extends Leaf {
  /** Its key, however that is spelled. */
  name: string;
  /** The names above it, and the one object in which it stands. */
  within: string;
  record: string;
}

export interface Fields {
  byName: Map<string, Field[]>;
  /** What may make equal values look unequal, or hide them. */
  flaw?: "uncaptured" | "hashed" | "cut";
}

/** These hold a call's arguments, and say nothing of what those mean. */
const WRAPPERS = wordSet("args arguments input params parameters kwargs");
/** These take their meaning from the object in which they stand. */
const GENERIC = wordSet("id name type kind key value status");
/** These are about the call, and not about what it does. */
const BOOKKEEPING = wordSet("reason justification timestamp requestid idempotencykey");
/** These may be about the request, where the call has its own. */
const REMARKS = wordSet("note notes comment description summary message");
/** Of the namesakes that are left once identical items are paired off. */
const MAX_PAIRS = 40_000;
const SHOWN_LENGTH = 200;
const SHOWN_ITEMS = 20;

export function fieldsOf(event: Event): Fields {
  const fields: Field[] = [];
  const nameOf = (key: string): string => nameWords(key).join("") || key;
  if (event.input !== undefined) {
    visitPayload(event.input, (value, path, key) => {
      const above = path.slice(0, Math.max(0, path.lastIndexOf(key)));
      const names = above.flatMap((name) => (typeof name === "number" || WRAPPERS.has(name) ? [] : `/${nameOf(name)}`));
      fields.push({
        path: pointer(path),
        key,
        value,
        name: nameOf(key),
        within: names.join(""),
        record: pointer(above),
      });
    });
  }
  return { byName: groupBy(fields, ({ name }) => name), flaw: flawOf(event) };
}

function flawOf(event: Event): Fields["flaw"] {
  const sight = sightOf(event, event.span.attributes[ATTR.erased] === undefined ? undefined : "content");
  if (sight === "hashed") return "hashed";
  if (sight !== "whole") return "uncaptured";
  return lostContent(event) ? "cut" : undefined;
}

interface Pair {
  asked: Field;
  used: Field;
  same: boolean | undefined;
}

/** A request may show more than the call takes. What only the call has, nobody is known to have seen. */
export function compareFields(request: Fields, call: Fields): Comparison {
  const comparison: Comparison = { differences: [], agreed: [], notCompared: [] };
  if (call.flaw === "uncaptured" && call.byName.size === 0) return { ...comparison, notCompared: [""] };
  const flaws = [request.flaw, call.flaw];
  const [copied, spent] = pairedOff(request, call);
  const pairs: Pair[] = [];
  for (const [name, all] of call.byName) {
    const fields = all.filter((field) => !copied.has(field));
    const everyNamesake = request.byName.get(name) ?? [];
    const left = everyNamesake.filter((field) => !spent.has(field));
    const namesakes = left.length > 0 ? left : everyNamesake;
    if (namesakes.length * fields.length > MAX_PAIRS) continue;
    const isUnambiguous = !GENERIC.has(name) && standInOnePlace(everyNamesake) && standInOnePlace(all);
    for (const used of fields) {
      for (const asked of namesakes) {
        const isNested = isUnambiguous && (asked.within.endsWith(used.within) || used.within.endsWith(asked.within));
        if (asked.within === used.within || isNested) pairs.push({ asked, used, same: judge(asked, used, flaws) });
      }
    }
  }

  const optionsOf = groupBy(withClosestItems(pairs), ({ used }) => used);
  for (const used of [...call.byName.values()].flat()) {
    const options = optionsOf.get(used) ?? [];
    // What was asked for once does not permit it twice.
    const match = options.find(({ asked, same }) => same && !(spent.has(asked) && isListed(asked)));
    if (match) spent.add(match.asked);
    if (match || copied.has(used)) comparison.agreed.push(used.path);
    else if (options.length > 0 && options.every(({ same }) => same === false)) {
      const all = options.slice(0, SHOWN_ITEMS).map((option) => shown(option.asked.value));
      comparison.differences.push({ path: used.path, asked: all.length === 1 ? all[0] : all, used: shown(used.value) });
    } else if (!BOOKKEEPING.has(used.name) && used.value !== null) comparison.notCompared.push(used.path);
  }
  if (call.flaw === "cut" && comparison.notCompared.length === 0) comparison.notCompared.push("");
  return comparison;
}

const isListed = ({ path }: Field): boolean => /\/\d+(?:\/|$)/.test(path);

/** The fields of the call's items that copy an item of the request, and those of the items that they copy. */
function pairedOff(request: Fields, call: Fields): [copied: Set<Field>, spent: Set<Field>] {
  const [copied, spent] = [new Set<Field>(), new Set<Field>()];
  const items = itemsOf(call);
  if (items.length === 0) return [copied, spent];
  const asked = groupBy(itemsOf(request), spellingOf);
  for (const item of items) {
    const original = asked.get(spellingOf(item))?.pop();
    for (const field of original ?? []) spent.add(field);
    if (original) for (const field of item) copied.add(field);
  }
  return [copied, spent];
}

/** Each item of each list, as its fields. */
function itemsOf({ byName }: Fields): Field[][] {
  const items = new Map<string, Field[]>();
  for (const fields of byName.values())
    for (const field of fields)
      if (isListed(field)) append(items, /\/\d+$/.test(field.path) ? field.path : field.record, field);
  return [...items.values()];
}

function spellingOf(item: Field[]): string {
  return item
    .map(({ within, name, value }) => JSON.stringify([within, name, value]))
    .sort()
    .join();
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

function judge(asked: Field, used: Field, flaws: Fields["flaw"][]): boolean | undefined {
  // Two processes may hash with two keys.
  if (flaws.includes("hashed")) return asked.value === used.value || undefined;
  const same = isSameValue(asked.value, used.value);
  if (same !== false) return same;
  const [a, b] = [`${asked.value}`, `${used.value}`];
  const mayBeCut = flaws.includes("cut") && typeof used.value === "string" && (a.startsWith(b) || b.startsWith(a));
  const isRemark = used.name === "" || REMARKS.has(used.name) || BOOKKEEPING.has(used.name);
  return mayBeCut || isRemark || isProse(asked) || isProse(used) ? undefined : false;
}

function shown(value: Scalar): Scalar {
  return typeof value === "string" && value.length > SHOWN_LENGTH ? oneLine(value, SHOWN_LENGTH) : value;
}
