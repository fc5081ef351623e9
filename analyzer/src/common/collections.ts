/** As an array's own `flatMap`, which takes Node 20 several times as long. */
export function flatMap<T, U>(values: T[], expand: (value: T) => U | U[]): U[] {
  const all: U[] = [];
  for (const value of values) {
    const some = expand(value);
    if (Array.isArray(some)) for (const one of some) all.push(one);
    else all.push(some);
  }
  return all;
}

export function* lazyMap<T, U>(values: T[], change: (value: T) => U): Generator<U> {
  for (const value of values) yield change(value);
}

/** A longer copy. A list that grows in place takes room for sixteen more, which tells where each event keeps some. */
export function plus<T>(values: readonly T[], value: T): T[] {
  return values.toSpliced(values.length, 0, value);
}

const FEW = 8;

export function unique<T>(values: (T | undefined)[]): T[] {
  if (values.length <= FEW)
    return values.filter((value, at) => value !== undefined && values.indexOf(value) === at) as T[];
  const set = new Set(values);
  set.delete(undefined);
  return [...set] as T[];
}

export function count<T>(values: readonly T[], test: (value: T) => unknown): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) if (test(values[at])) total++;
  return total;
}

/** The first of the values that score highest. */
export function maxBy<T>(values: Iterable<T>, score: (value: T) => number): T | undefined {
  let best: T | undefined;
  let highest = Number.NEGATIVE_INFINITY;
  for (const value of values) {
    const points = score(value);
    if (points > highest) {
      best = value;
      highest = points;
    }
  }
  return best;
}

export function compare<T extends bigint | number | string>(a: T, b: T): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The first value from place `from` on that passes, without copying the rest. */
export function findFrom<T>(values: T[], from: number, test: (value: T) => unknown): T | undefined {
  for (let at = from; at < values.length; at++) if (test(values[at])) return values[at];
  return undefined;
}

export function wordSet(list: string): Set<string> {
  return new Set(list.split(/\s+/));
}

export function asList<T>(value: T | T[]): T[] {
  return Array.isArray(value) ? value : [value];
}
