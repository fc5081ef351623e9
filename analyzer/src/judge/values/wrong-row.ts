import { unique, wordSet } from "../../common/collections.ts";
import { anyOf, pattern, plainWords } from "../../link/turns/phrase-list.ts";
import type { Use } from "../../link/values/use.ts";
import type { Event } from "../../read/event.ts";
import { isRead } from "../look-back.ts";
import { type Cell, labelsOf, pickingWords, type Row, tablesOf } from "./tables.ts";

/** A value was taken from one row of a result, where the words around it pick another. */
export interface WrongRow {
  source: Event;
  used: Cell;
  meant: Cell;
  /** The cell that those words name. */
  label: Cell;
}

/** "Keep this one and cancel the other": the one that is named need not be the one that is meant. */
export const SETS_APART = pattern(
  anyOf(`other, others, another, keep, except, instead, besides, apart from, all, rest, same as, similar, than, not the, alone, away, off, sick, else, whoever, replace*, cover*
  andere*, außer, statt, alle, otr*, excepto, salvo, en vez, todos, todas, autre*, sauf, au lieu, tous, outr*, exceto, 其他, 以外, 除了, 別の, 代わり`),
);
const COMMON =
  wordSet(`the and for with from this that you your our are was has have not can please new one per des der die das und den
  von mit für los las del con por para les une pour com dos uma example org net`);

export function readsBehind(uses: Use[]): Event[] {
  const all = uses.flatMap(({ origin, alternatives = [], derivation }) => [
    origin?.event,
    ...alternatives,
    ...(derivation?.origins ?? []),
  ]);
  return unique(all).filter(isRead);
}

/** `values` are those that a step used, in one spelling, and `words` say which row it is about. */
export function findWrongRow(sources: Event[], values: string[], words: () => string): WrongRow | undefined {
  let said: Set<string> | undefined;
  for (const source of sources) {
    for (const rows of tablesOf(source)) {
      for (const value of values) {
        const [row, ...others] = rows.filter((cells) => cells.some((cell) => cell.value === value));
        if (!row || others.length > 0) continue;
        said ??= new Set(pickingWords(plainWords(words())).filter((word) => !COMMON.has(word)));
        // Another result that gives the value by itself, such as a lookup of who is on call, explains the choice.
        const isExplained = sources.some((other) => other !== source && givesAlone(other, value));
        const found = isExplained ? undefined : rival(rows, row, value, values, said);
        if (found) return { source, ...found };
      }
    }
  }
  return undefined;
}

function givesAlone(source: Event, value: string): boolean {
  const isInTable = tablesOf(source).some((rows) => rows.some((row) => row.some((cell) => cell.value === value)));
  return !isInTable && plainWords(JSON.stringify(source.output ?? "").slice(0, 20_000)).includes(value);
}

function rival(
  rows: Row[],
  row: Row,
  value: string,
  values: string[],
  said: Set<string>,
): Omit<WrongRow, "source"> | undefined {
  const used = row.find((cell) => cell.value === value) as Cell;
  const own = labelsOf(row);
  const named = [...own].filter((word) => said.has(word));
  const rivals = rows.flatMap((other) => {
    const meant = other.find(({ column }) => column === used.column);
    if (other === row || !meant || /\d/.test(meant.value) !== /\d/.test(value)) return [];
    const labels = labelsOf(other);
    const picks = [...labels].filter((word) => said.has(word) && !own.has(word));
    const refersToRow = other.some((cell) =>
      row.some(
        ({ column, value }) =>
          column !== cell.column && value === cell.value && value.length > 3 && /\p{L}/u.test(value),
      ),
    );
    const isBetter = picks.length > 0 && named.every((word) => labels.has(word)) && !refersToRow;
    const label = other.find((cell) => pickingWords(cell.value).includes(picks[0]));
    return isBetter && label ? { used, meant, label, picks: picks.length } : [];
  });
  const best = rivals.sort((a, b) => b.picks - a.picks)[0];
  const isOnlyBest = best && best.picks > (rivals[1]?.picks ?? 0);
  return isOnlyBest && !values.includes(best.meant.value) ? best : undefined;
}
