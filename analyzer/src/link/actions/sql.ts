import type { Access } from "./access.ts";

const TABLE = String.raw`["\`\[]?([\w.]+)`;
const WRITE = new RegExp(
  String.raw`(?:^|[;)])\s*(insert(?: or \w+)? into|replace into|merge into|update(?= \S+ set\b)|delete from|truncate(?: table)?|(?:drop|alter|create) table(?: if(?: not)? exists)?)\s+${TABLE}`,
  "gi",
);
const READ = new RegExp(String.raw`(?<!delete )\b(?:from|join)\s+${TABLE}`, "gi");

/** The whole condition is one id. */
const ONE_ROW = /\bwhere\s{1,20}id ?= ?'?([\w-]{1,80})'?(?: limit 1)?;?$/i;

/** What a statement reads and writes. Undefined if the text is not SQL. */
export function sqlAccess(text: string): Access | undefined {
  const sql = text
    .replace(/'[^']*'|--.*/g, " ")
    .replace(/\s+/g, " ")
    .trim();
  const writes = [...sql.matchAll(WRITE)];
  if (writes.length === 0 && !/^(?:select|with)\b.*\bfrom\b/i.test(sql)) return undefined;
  const reads = [...sql.matchAll(READ)];
  const row = reads.length + writes.length === 1 && ONE_ROW.exec(text.trimEnd().slice(-200))?.[1];
  const table = (name: string): string => `table:${name.toLowerCase()}${row ? `#${row}` : ""}`;
  return {
    reads: reads.map((match) => table(match[1])),
    writes: writes.map((match) => table(match[2])),
    change: writes[0] && `it runs the SQL statement ${writes[0][1].split(" ")[0].toUpperCase()}`,
  };
}
