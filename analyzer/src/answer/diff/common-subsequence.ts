// The package's index would load twenty more files whenever the command starts.
import { diffArrays } from "diff/lib/diff/array.js";

export type Match = [a: number, b: number];

/** The search takes time in the square of the number of edits, so it is given up beyond this many. */
const MOST_EDITS = 1000;
const WINDOW = 100;

/** Places at which two lists hold the same keys, in order. It is the longest such list if `exact`. */
export function commonSubsequence(a: string[], b: string[]): { matches: Match[]; exact: boolean } {
  const [placesA, placesB] = [sharedPlaces(a, b), sharedPlaces(b, a)];
  const [keysA, keysB] = [placesA.map((at) => a[at]), placesB.map((at) => b[at])];
  const whole = search(keysA, keysB);
  const matches = (whole ?? searchByWindow(keysA, keysB)).map(([x, y]): Match => [placesA[x], placesB[y]]);
  return { matches, exact: whole !== undefined };
}

/** A key that only one list holds can match nothing, and would only lengthen the search. */
function sharedPlaces(keys: string[], others: string[]): number[] {
  const held = new Set(others);
  return keys.flatMap((key, at) => (held.has(key) ? at : []));
}

function search(a: string[], b: string[]): Match[] | undefined {
  const changes = diffArrays(a, b, { maxEditLength: MOST_EDITS });
  if (!changes) return undefined;
  const matches: Match[] = [];
  let [x, y] = [0, 0];
  for (const { added, removed, count } of changes) {
    if (added) y += count;
    else if (removed) x += count;
    else for (let left = count; left > 0; left--) matches.push([x++, y++]);
  }
  return matches;
}

/** Linear in the lists' length, but blind to a counterpart that lies more than a window away. */
function searchByWindow(a: string[], b: string[]): Match[] {
  const matches: Match[] = [];
  for (let x = 0, y = 0; x < a.length && y < b.length; ) {
    const found = search(a.slice(x, x + WINDOW), b.slice(y, y + WINDOW)) ?? [];
    for (const [i, j] of found) matches.push([x + i, y + j]);
    const [i, j] = found.at(-1) ?? [0, 0];
    const least = Math.max(i, j) < WINDOW / 2 ? WINDOW / 2 : 0;
    x += Math.max(i + 1, least);
    y += Math.max(j + 1, least);
  }
  return matches;
}
