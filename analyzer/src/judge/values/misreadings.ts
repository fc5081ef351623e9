import { groupBy, oneLine, stepName } from "@headwater/model";
import { flatMap } from "../../common/collections.ts";
import type { Run } from "../../link/run.ts";
import { onlyPastes } from "../../link/values/pasted.ts";
import { holdersOf, type Use } from "../../link/values/use.ts";
import type { Event } from "../../read/event.ts";
import type { Leaf } from "../../read/payloads.ts";
import { firstToState } from "./first-to-state.ts";
import { namesRecord, RecordTable, recordOf } from "./record-table.ts";

/** An action used a value that the record which it names, as the agent was shown it, does not have. */
export interface Misreading {
  action: Event;
  /** The first step that stated the wrong value: the action, or the model's words before it. */
  reader: Event;
  source: Event;
  /** Completes "the agent ...". */
  description: string;
}

const MAX_IDS = 4;

export function findMisreadings(run: Run, actions: Event[]): Misreading[] {
  const tables = new Map<Event, RecordTable>();
  const tableOf = (source: Event): RecordTable => {
    const table = tables.get(source) ?? new RecordTable(source.output);
    tables.set(source, table);
    return table;
  };
  const check = (action: Event, id: Use, use: Use): Misreading | undefined => {
    // Somebody who asked for the value, or a tool that supplied it with no such conflict, explains the difference.
    const explains = (event: Event): boolean =>
      event.kind === "tool"
        ? typeof conflictWith(tableOf(event), id, use) !== "object"
        : event.role !== "system" && !onlyPastes(event, run.uses[event.index], use);
    if (holdersOf(use).some(explains)) return undefined;
    // The latest showing comes first, since the record may have changed.
    for (const source of holdersOf(id).reverse()) {
      if (source.kind !== "tool") continue;
      const conflict = conflictWith(tableOf(source), id, use);
      if (conflict === "agrees") return undefined;
      if (!conflict) continue;
      const short = (text: unknown): string => oneLine(`${text}`, 60);
      const [used, { actual, isReally }] = [short(use.value.text), conflict];
      const description = `took ${used} as the ${short(actual.key)} of ${short(id.value.text)}, but ${stepName(source)} gave ${short(actual.value)}`;
      return {
        action,
        source,
        reader: firstToState(run, use, source, action),
        description: isReally ? `${description} (${used} ${short(isReally)})` : description,
      };
    }
    return undefined;
  };
  return flatMap(actions, (action) => {
    const whole = run.uses[action.index].filter(
      (use) => use.whole && use.value.type !== "name" && use.grounding !== "derived",
    );
    if (whole.length < 2) return [];
    return [...groupBy(whole, (use) => recordOf(use.path)).values()].flatMap((siblings) => {
      const ids = siblings.filter((use) => use.grounding === "copied" && namesRecord(use.key)).slice(0, MAX_IDS);
      return siblings.flatMap((use) => ids.flatMap((id) => (id !== use && check(action, id, use)) || [])).slice(0, 1);
    });
  });
}

function conflictWith(
  table: RecordTable,
  id: Use,
  use: Use,
): { actual: Leaf; isReally?: string } | "agrees" | undefined {
  const [idLeaf, ...namesakes] = table.holding(id.value.text);
  if (!idLeaf || namesakes.length > 0) return undefined;
  const record = recordOf(idLeaf.path);
  const held = table.holding(use.value.text);
  const sameField = table.at(`${record}/${use.key}`);
  const own = held.find((leaf) => leaf.path.startsWith(`${record}/`));
  if (own) {
    // An id may well be swapped for another on purpose. A quantity under another's name is a slip.
    const mixedUp =
      sameField && !held.includes(sameField) && use.value.type === "number" && recordOf(own.path) === record;
    return mixedUp ? { actual: sameField, isReally: `is its ${own.key}` } : "agrees";
  }
  for (const { path } of held) {
    const neighbour = recordOf(path);
    const actual =
      recordOf(neighbour) === recordOf(record) ? table.at(record + path.slice(neighbour.length)) : undefined;
    if (!actual || actual === idLeaf) continue;
    return {
      actual,
      isReally: `belongs to ${table.at(neighbour + idLeaf.path.slice(record.length))?.value ?? "another record"}`,
    };
  }
  return sameField && use.grounding === "ungrounded" ? { actual: sameField } : undefined;
}
