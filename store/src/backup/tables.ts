import { tablesAt } from "../schema/migrations.ts";
import type { Table } from "../schema/table.ts";

/** The tables that a backup holds, in the order in which it reads them. */
export function backedUpTables(schema: number): Table[] {
  const tables = tablesAt(schema).toReversed();
  return [...tables.filter(({ backup }) => !backup), ...tables.filter(({ backup }) => backup === "last")];
}

/** What to read FROM, to get only the rows that stand. */
export const standingRows = ({ name, engine }: Table): string => (engine === "MergeTree" ? name : `${name} FINAL`);
