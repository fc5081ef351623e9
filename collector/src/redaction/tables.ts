// Columns with a secret's name: in CSV, in Markdown, in what a database's client prints, and in lists of JSON lists.
import { isPassphrase } from "./code.ts";
import type { JsonNode } from "./json-nodes.ts";
import { looksLikePassword } from "./looks.ts";
import { type Find, matchAt, type Rule } from "./rule.ts";
import { isCardCode, isIdNumber, type SecretNames, type ValueTest } from "./secret-names.ts";

const LINE = /[^\r\n]+/g;
const LONGEST_HEADER = 2000;
/** The line's number, where a tool shows a file. */
const MARGIN = /^ {0,8}\d{1,7}[\t→]/;
const DELIMITERS = ["|", "\t", ";", ","];
const HEADING = /^[\p{L}\d_ .#/()-]{0,60}$/u;
const RULED = /^[-+=:| ]{3,999}$/;
const QUOTED = / {0,8}"((?:[^"]|""){0,999})"/y;
const EMPHASIS = /^(`|\*\*)(.{1,999})\1$/;

interface Table {
  delimiter: string;
  hasMargin: boolean;
  tests: (ValueTest | undefined)[];
}

export function tableColumns({ testFor, hint }: SecretNames): Rule {
  const mayBeHeader = new RegExp(hint, "i");

  function tableUnder(line: string, above: string): Table | undefined {
    if (line.length > LONGEST_HEADER) return undefined;
    const header = line.replace(MARGIN, "");
    const delimiter = DELIMITERS.find((one) => header.trim().includes(one));
    if (!delimiter || !mayBeHeader.test(`${header}\n`)) return undefined;
    const names = cellsOf(header, 0, delimiter).map(({ value }) => value);
    if (!names.every((name) => HEADING.test(name))) return undefined;
    // In a table of names and their values, a row may hold a secret's name too.
    const isRow = !above.endsWith(":") && cellsOf(above, 0, delimiter).length === names.length;
    if (isRow || (names.length === 2 && !testFor(names[1]) && looksLikePassword(names[1]))) return undefined;
    // A list of names in code or in a sentence is spaced or indented, or goes on in the next line.
    const mayBeList = /^[,;]/.test(delimiter) && /^\s|[,;] |[,;(]$/.test(header);
    const tests = names.map((name) => testFor(name)).map((test) => test && (mayBeList ? unlessWord : inCell)(test));
    return tests.some(Boolean) ? { delimiter, hasMargin: header !== line, tests } : undefined;
  }

  return {
    knownBy: "place",
    hint,
    *find(text) {
      let table: Table | undefined;
      let [last, lastEnd] = ["", 0];
      for (const { 0: line, index } of text.matchAll(LINE)) {
        const above = index - lastEnd > (text[lastEnd] === "\r" ? 2 : 1) ? "" : last;
        if (!above) table = undefined;
        [last, lastEnd] = [line, index + line.length];
        const row = table?.hasMargin ? line.replace(MARGIN, "") : line;
        if (table && RULED.test(row)) continue;
        const cells = table ? cellsOf(row, lastEnd - row.length, table.delimiter) : [];
        if (cells.length !== table?.tests.length) {
          // One row with a cell too many or too few does not end a table.
          table = tableUnder(line, above) ?? (cells.length > 1 ? table : undefined);
          continue;
        }
        for (const [column, cell] of cells.entries()) if (table.tests[column]?.(cell.value)) yield cell;
      }
    },
  };
}

function cellsOf(row: string, offset: number, delimiter: string): Find[] {
  const cells: Find[] = [];
  for (let at = 0; at <= row.length && cells.length < LONGEST_HEADER; ) {
    const quoted = matchAt(QUOTED, row, at);
    const from = at + (quoted?.[0].length ?? 0);
    let to = row.indexOf(delimiter, from);
    while (delimiter === "|" && row[to - 1] === "\\") to = row.indexOf(delimiter, to + 1);
    if (to < 0) to = row.length;
    const padded = row.slice(at, to);
    const isQuoted = quoted && row.slice(from, to).trim() === "";
    const written = isQuoted ? quoted[1] : (EMPHASIS.exec(padded.trim())?.[2] ?? padded.trim());
    const start = offset + (isQuoted ? from - 1 - written.length : at + padded.indexOf(written));
    const value = isQuoted ? written.replaceAll('""', '"') : written.replaceAll("\\|", "|");
    cells.push({ start, end: start + written.length, value });
    at = to + 1;
  }
  return cells;
}

const isNumber = (test: ValueTest): boolean => test === isCardCode || test === isIdNumber;

/** A column may as well say something of a password, such as "Not set". */
const inCell = (test: ValueTest): ValueTest =>
  isNumber(test) ? test : (value) => test(value) && (!value.includes(" ") || isPassphrase(value));

/** For a place where another name may stand as well as a value. */
export const unlessWord = (test: ValueTest): ValueTest =>
  isNumber(test) ? test : (value) => test(value) && looksLikePassword(value);

/** The test of an item in `["Authorization", …]`, or in a row under a list of columns. */
export function testOfItem({ parent: row, index = 0 }: JsonNode, { testFor }: SecretNames): ValueTest | undefined {
  if (!row?.items) return undefined;
  const isPair = row.items.length === 2;
  const rows = row.parent;
  const columns = ["columns", "headers", "header"].map((key) => rows?.parent?.members?.get(key)).find(Boolean);
  const header = columns && columns !== rows ? columns : rows?.items?.[0];
  // In a list of pairs, the first is no header.
  const heading = header === row || (isPair && index === 0 && header !== columns) ? undefined : header?.items?.[index];
  const column = heading && testFor(heading.members?.get("name")?.text ?? heading.text);
  if (column) return header === columns ? inCell(column) : unlessWord(column);
  const named = isPair && index === 1 ? testFor(row.items[0].text) : undefined;
  return named && unlessWord(named);
}
