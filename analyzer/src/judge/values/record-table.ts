import { groupBy, type Json } from "@headwater/model";
import { canonicalNumber } from "../../link/values/quantities.ts";
import { type Leaf, leavesOf, nameWords } from "../../read/payloads.ts";

/** A result's leaves, by value and by place. */
export class RecordTable {
  private readonly byValue: Map<string, Leaf[]>;
  private readonly byPath: Map<string, Leaf>;

  constructor(result: Json | undefined) {
    const leaves = leavesOf(result);
    this.byValue = groupBy(leaves, ({ value }) => spelling(`${value}`));
    this.byPath = new Map(leaves.map((leaf) => [leaf.path, leaf]));
  }

  holding(value: string): Leaf[] {
    return this.byValue.get(spelling(value)) ?? [];
  }

  at(path: string): Leaf | undefined {
    return this.byPath.get(path);
  }
}

function spelling(value: string): string {
  return /^[#\p{Sc}]?[\d,.]+$/u.test(value) ? canonicalNumber(value) : value.toLowerCase();
}

/** The pointer of the record that holds the leaf at `path`. */
export function recordOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function namesRecord(key: string): boolean {
  return /^(?:id|number|sku|ref|key)$/.test(nameWords(key).at(-1) ?? "");
}
