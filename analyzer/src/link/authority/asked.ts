// What an approval was asked for, beside what the effect then did.
import { type ApprovalDifference, groupBy, oneLine } from "@headwater/model";
import { count, maxBy, unique, wordSet } from "../../common/collections.ts";
import type { Scalar } from "../../read/payloads.ts";
import { isProse } from "../values/choices.ts";
import { isSameValue } from "../values/same-value.ts";
import { allOf, type Field, type Fields, isListed, itemOf } from "./fields.ts";

/** Of the effect's arguments. `agreed` and `notCompared` hold their paths. */
export interface Comparison {
  differences: ApprovalDifference[];
  agreed: string[];
  notCompared: string[];
  /** Where all else agrees: the paths of what only the request has. It may have been just for show, or a limit. */
  dropped: string[];
}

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

interface Pair {
  asked: Field;
  used: Field;
  same: boolean | undefined;
}

export function compareFields(request: Fields, call: Fields): Comparison {
  const [asked, used] = [request, call].map((fields) => groupBy(allOf(fields), ({ place }) => place));
  if (!asked.has(0) || !used.has(0)) return compareByName(request, call);
  const only = (fields: Fields, some: Field[] = []): Fields => ({
    ...fields,
    byName: groupBy(some, ({ name }) => name),
  });
  const parts = [...new Set([...used.keys(), ...asked.keys()])]
    .filter((place) => place !== undefined || used.has(place))
    .map((place) => compareByName(only(request, asked.get(place)), only(call, used.get(place))));
  const byPlace: Comparison = {
    differences: parts.flatMap(({ differences }) => differences),
    agreed: parts.flatMap(({ agreed }) => agreed),
    notCompared: unique(parts.flatMap(({ notCompared }) => notCompared)),
    dropped: parts.flatMap(({ dropped }) => dropped),
  };
  const shapes = [...asked].flatMap(([place, fields]) => (place === undefined ? [] : shapeOf(fields)));
  if (byPlace.differences.length === 0 || unique(shapes).length > 1) return byPlace;
  // Like things may be several arguments, or one argument whose order means nothing.
  const inAnyOrder = compareByName(request, call);
  if (inAnyOrder.differences.length > 0) return inAnyOrder;
  const moved = byPlace.differences.map(({ path }) => path);
  return { ...byPlace, differences: [], notCompared: [...moved, ...byPlace.notCompared] };
}

function shapeOf(argument: Field[]): string {
  return unique(argument.map(({ name, value }) => `${name} ${typeof value}`))
    .sort()
    .join();
}

/** What only the call has, nobody is known to have seen. */
function compareByName(request: Fields, call: Fields): Comparison {
  const comparison: Comparison = { differences: [], agreed: [], notCompared: [], dropped: [] };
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
  for (const used of allOf(call)) {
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
  if (comparison.differences.length + comparison.notCompared.length > 0) return comparison;

  for (const { asked } of [...optionsOf.values()].flat()) if (!isListed(asked)) spent.add(asked);
  for (const [list, fields] of groupBy(leftOut(request, spent, call.tool), ({ path }) => path.replace(/\/\d+$/, ""))) {
    const [{ name, path }] = fields;
    const asked = fields.slice(0, SHOWN_ITEMS).map(({ value }) => shown(value));
    const wasEmptied = list !== path && !call.flaw && call.names.has(name) && !call.byName.has(name);
    if (wasEmptied) comparison.differences.push({ path: list, asked, used: [] });
    else comparison.dropped.push(name === "" ? path : list);
  }
  return comparison;
}

/** What the request has beyond the call, apart from remarks, and from items of a batch that other calls may take. */
function leftOut(request: Fields, spent: Set<Field>, tool: string): Field[] {
  const taken = [...spent].filter(isListed);
  const listOf = ({ path }: Field): string => path.split(/\/\d+(?:\/|$)/)[0];
  const [items, lists] = [new Set(taken.map(itemOf)), new Set(taken.map(listOf))];
  const fields = allOf(request);
  // Beside `args` stands what the request says of itself.
  const isEnvelope = fields.some(({ isWrapped }) => isWrapped) && [...spent].every(({ isWrapped }) => isWrapped);
  return fields.filter((field) => {
    if (spent.has(field) || (isEnvelope && !field.isWrapped)) return false;
    if (isRemark(field) || isProse(field) || field.value === null || field.value === tool) return false;
    return field.name.includes("/") || items.has(itemOf(field)) || !lists.has(listOf(field));
  });
}

function isRemark({ name, place }: Field): boolean {
  return (name === "" && place === undefined) || REMARKS.has(name) || BOOKKEEPING.has(name);
}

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
function itemsOf(fields: Fields): Field[][] {
  return [...groupBy(allOf(fields).filter(isListed), itemOf).values()];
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
  const same = isSameValue(asked.value, used.value, used.key);
  if (same !== false) return same;
  const [a, b] = [`${asked.value}`, `${used.value}`];
  const mayBeCut = flaws.includes("cut") && typeof used.value === "string" && (a.startsWith(b) || b.startsWith(a));
  return mayBeCut || isRemark(used) || isRemark(asked) || isProse(asked) || isProse(used) ? undefined : false;
}

function shown(value: Scalar): Scalar {
  return typeof value === "string" && value.length > SHOWN_LENGTH ? oneLine(value, SHOWN_LENGTH) : value;
}
