import { append } from "@headwater/model";
import { unique } from "../collections.ts";
import { fits } from "../patterns.ts";

/** Lists of items under patterns. Most patterns are plain names, which need no search. */
export class ByPattern<Item> {
  private readonly plain = new Map<string, Item[]>();
  private readonly starred = new Map<string, Item[]>();

  add(patterns: string[], item: Item): void {
    for (const pattern of unique(patterns)) append(pattern.includes("*") ? this.starred : this.plain, pattern, item);
  }

  /** The lists whose pattern one of the names fits. Each is in the order of adding, and grows in place. */
  fitting(names: string[]): Item[][] {
    const lists = unique(names.map((name) => this.plain.get(name)));
    for (const [pattern, items] of this.starred) if (names.some((name) => fits(pattern, name))) lists.push(items);
    return lists;
  }
}
