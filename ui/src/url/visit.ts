// What Back should find as it was left, though it is no part of the address.
import { useEffect, useState } from "react";

const visits = new Map<string, Map<string, number>>();

export function recall(name: string): number | undefined {
  return visits.get(history.state?.visit)?.get(name);
}

export function remember(name: string, value: number): void {
  if (!history.state?.visit) history.replaceState({ visit: `${Math.random()}` }, "");
  const { visit } = history.state;
  visits.set(visit, (visits.get(visit) ?? new Map()).set(name, value));
}

/** A count from 0 that Back restores, if it has a name. */
export function useRememberedCount(name: string | undefined): [count: number, addOne: () => void] {
  const [count, setCount] = useState(() => (name && recall(name)) || 0);
  // After every render, since the component may outlast the entry of the history in which it was changed.
  useEffect(() => {
    if (name && count > 0) remember(name, count);
  });
  return [count, () => setCount(count + 1)];
}
