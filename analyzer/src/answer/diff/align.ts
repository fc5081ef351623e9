import { groupBy } from "@headwater/model";
import { commonSubsequence } from "./common-subsequence.ts";
import type { Move } from "./outline.ts";

export interface Pair {
  a?: Move;
  b?: Move;
}

/** Null leaves a step out of a pass. */
type Key = (move: Move) => string | null;

/**
 * Each pass works in the gaps that the one before left: the same calls, then calls of the same tool, then the
 * talk between them. So words never pull two runs out of line.
 */
export function align(a: Move[], b: Move[]): { pairs: Pair[]; moved: Set<Move>; exact: boolean } {
  let exact = true;
  const pass = (pairs: Pair[], key: Key): Pair[] =>
    refine(pairs, (left, right) => {
      const keys = (moves: Move[], side: string): string[] => moves.map((move) => key(move) ?? side);
      const found = commonSubsequence(keys(left, "a"), keys(right, "b"));
      exact &&= found.exact;
      return found.matches;
    });
  const apart = [...a.map((move) => ({ a: move })), ...b.map((move) => ({ b: move }))];
  const sameCalls = pass(apart, (move) => (move.isTalk ? null : move.choice));
  const moved = madeElsewhere(sameCalls);
  const sameTools = pass(sameCalls, (move) => (move.isTalk || moved.has(move) ? null : move.sort));
  const pairs = pass(sameTools, (move) => (move.isTalk ? move.sort : null));
  return { pairs, moved, exact };
}

/** Calls that both runs made, though not at the same point. Each is matched once. */
function madeElsewhere(pairs: Pair[]): Set<Move> {
  const lone = (side: "a" | "b"): Move[] =>
    pairs.flatMap((pair) => (pair.a && pair.b ? [] : (pair[side] ?? []))).filter((move) => !move.isTalk);
  const waiting = groupBy(lone("b").reverse(), (move) => move.choice);
  return new Set(
    lone("a").flatMap((move) => {
      const twin = waiting.get(move.choice)?.pop();
      return twin ? [move, twin] : [];
    }),
  );
}

function refine(pairs: Pair[], match: (a: Move[], b: Move[]) => [number, number][]): Pair[] {
  const refined: Pair[] = [];
  let left: Move[] = [];
  let right: Move[] = [];
  const closeGap = (): void => {
    let [x, y] = [0, 0];
    const matches = left.length > 0 && right.length > 0 ? match(left, right) : [];
    for (const [i, j] of [...matches, [left.length, right.length]]) {
      while (x < i) refined.push({ a: left[x++] });
      while (y < j) refined.push({ b: right[y++] });
      if (i < left.length) refined.push({ a: left[x++], b: right[y++] });
    }
    [left, right] = [[], []];
  };
  for (const pair of pairs) {
    if (pair.a && pair.b) {
      closeGap();
      refined.push(pair);
    } else if (pair.a) left.push(pair.a);
    else if (pair.b) right.push(pair.b);
  }
  closeGap();
  return refined;
}
