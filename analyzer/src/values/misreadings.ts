import { oneLine } from "@headwater/model";
import { groupBy } from "../collections.ts";
import type { Event } from "../events/event.ts";
import { type Leaf, leavesOf, nameWords } from "../events/payloads.ts";
import { stepName } from "../phrases.ts";
import type { Run } from "../run.ts";
import { holdingsOf } from "./origin.ts";
import { canonicalNumber } from "./quantities.ts";
import type { Use } from "./use.ts";

/** An action paired a record's id with a value that the record, as it was shown, does not have. */
export interface Misreading {
  action: Event;
  /** The first step that stated the wrong value: the action, or the model's words before it. */
  reader: Event;
  source: Event;
  id: string;
  field: string;
  used: string;
  actual: string;
  /** The neighbouring record that the value does belong to. */
  belongsTo?: string;
}

export function findMisreadings({ steps, uses }: Run, actions: Event[]): Misreading[] {
  const tables = new Map<Event, Table>();
  const tableOf = (source: Event): Table => {
    const table = tables.get(source) ?? new Table(leavesOf(source.output));
    tables.set(source, table);
    return table;
  };
  return actions.flatMap((action) => {
    const whole = uses[action.index].filter((use) => use.whole);
    return [...groupBy(whole, (use) => parentOf(use.path)).values()].flatMap((siblings) => {
      const idUses = siblings
        .filter((use) => use.grounding === "copied" && /^(?:id|number|sku|ref|key)$/.test(lastWord(use.key)))
        .slice(0, 4);
      for (const use of siblings) {
        for (const id of idUses) {
          const source = id.origin?.event;
          const misread =
            id !== use && source?.kind === "tool" && compareWithRecord(tableOf(source), source, id, use, action);
          if (!misread) continue;
          const states = (step: Event): boolean => uses[step.index].some(({ value }) => value.text === use.value.text);
          const since = steps.slice(Math.max(source.step ?? 0, (action.step ?? 0) - 50), action.step);
          return { action, source, reader: since.find(states) ?? action, ...misread };
        }
      }
      return [];
    });
  });
}

function compareWithRecord(
  table: Table,
  source: Event,
  id: Use,
  use: Use,
  action: Event,
): Omit<Misreading, "action" | "reader" | "source"> | undefined {
  const [idLeaf, ...namesakes] = table.holding(id.value.text);
  if (!idLeaf || namesakes.length > 0 || use.value.type === "name") return undefined;
  const record = parentOf(idLeaf.path);
  const held = table.holding(use.value.text);
  if (held.some((leaf) => leaf.path.startsWith(`${record}/`))) return undefined;
  // Somebody who asked for the new value, or another tool that supplied it, explains the difference.
  const suppliers = holdingsOf(use.ledgers).filter(({ how, event }) => how === "given" && event.index < action.index);
  if (use.grounding === "derived" || suppliers.some(({ event }) => event !== source && event.role !== "system"))
    return undefined;
  const found = { id: id.value.text, used: use.value.text };

  for (const { path, key } of held) {
    const neighbour = parentOf(path);
    const actual =
      parentOf(neighbour) === parentOf(record) ? table.at(record + path.slice(neighbour.length)) : undefined;
    if (actual && actual !== idLeaf) {
      return {
        ...found,
        field: key,
        actual: `${actual.value}`,
        belongsTo: `${table.at(neighbour + idLeaf.path.slice(record.length))?.value ?? "another record"}`,
      };
    }
  }
  const actual = use.grounding === "ungrounded" ? table.at(`${record}/${use.key}`) : undefined;
  return actual && { ...found, field: use.key, actual: `${actual.value}` };
}

/** Completes "the agent ...". */
export function describeMisreading({ source, id, field, used, actual, belongsTo }: Misreading): string {
  const short = (text: string): string => oneLine(text, 60);
  const owner = belongsTo ? ` (${short(used)} belongs to ${short(belongsTo)})` : "";
  return `took ${short(used)} as the ${short(field)} of ${short(id)}, but ${stepName(source)} gave ${short(actual)}${owner}`;
}

/** A result's leaves, by value and by place. */
class Table {
  private readonly byValue: Map<string, Leaf[]>;
  private readonly byPath: Map<string, Leaf>;

  constructor(leaves: Leaf[]) {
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

function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

function lastWord(key: string): string {
  return nameWords(key).at(-1) ?? "";
}
