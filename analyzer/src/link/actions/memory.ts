// What an agent remembers is a resource, so that a recall can be followed to the run that wrote it.

import { remembered } from "../../common/remembered.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf, nameWords } from "../../read/payloads.ts";
import { isUnique } from "../values/value.ts";
import { valuesInText } from "../values/values-in-text.ts";

export const isMemoryTool = remembered((name) =>
  nameWords(name).some((word) => /^(?:memory|memories|recall|remember)$/.test(word)),
);

const KEY = /^(?:key|name|id|memory_?id|topic|title|label)$/i;
const MAX_VALUES = 8;

/** By its key, and by the identifiers in it, since a memory that is found by a search has no key. */
export function memoriesOf({ details, input, output }: Event, writes: boolean): string[] {
  const key = details?.memory?.key ?? leavesOf(input).find((leaf) => KEY.test(leaf.key))?.value;
  const values = leavesOf(writes ? input : output)
    .filter((leaf) => !KEY.test(leaf.key) && !/(?:user|agent|session|run)_?id$/i.test(leaf.key))
    .slice(0, 50)
    .flatMap(({ value }) => valuesInText(`${value}`).filter(isUnique));
  const names = [key ?? [], key && !writes ? [] : values.slice(0, MAX_VALUES).map(({ text }) => text)].flat();
  return names.map((name) => `memory:${name}`);
}
