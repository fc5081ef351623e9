import type { Access } from "./access.ts";

const TABLE = String.raw`["\`\[]?([\w.]+)`;
const WRITE = new RegExp(
  String.raw`(?:^|[;)])\s*(insert(?: or \w+)? into|replace into|merge into|update(?= \S+ set\b)|delete from|truncate(?: table)?|(?:drop|alter|create) table(?: if(?: not)? exists)?)\s+${TABLE}`,
  "gi",
);
const READ = new RegExp(String.raw`(?<!delete )\b(?:from|join)\s+${TABLE}`, "gi");

/** What a statement reads and writes. Undefined if the text is not SQL. */
export function sqlAccess(text: string): Access | undefined {
  const sql = text
    .replace(/'[^']*'|--.*/g, " ")
    .replace(/\s+/g, " ")
    .trim();
  const writes = [...sql.matchAll(WRITE)];
  if (writes.length === 0 && !/^(?:select|with)\b.*\bfrom\b/i.test(sql)) return undefined;
  const table = (name: string): string => `table:${name.toLowerCase()}`;
  return {
    reads: Array.from(sql.matchAll(READ), (match) => table(match[1])),
    writes: writes.map((match) => table(match[2])),
    change: writes[0] && `it runs the SQL statement ${writes[0][1].split(" ")[0].toUpperCase()}`,
  };
}
