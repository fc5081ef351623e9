import { searchOf, useSearchAs } from "./search.ts";

type Values<K extends string> = Partial<Record<K, string>>;

/** What a screen across runs has in its address. The names are the API's own, and the server checks the values. */
export interface Filters<K extends string> {
  path: string;
  values: Values<K>;
  /** This address with some values changed. Any change but a new `cursor` goes back to the first page. */
  href(change: Values<K | "cursor">): string;
}

const asGiven = (params: URLSearchParams): URLSearchParams => params;

export function useFilters<K extends string>(path: string, names: readonly K[]): Filters<K> {
  const params = useSearchAs(asGiven);
  const given = names.filter((name) => params.get(name));
  const values = Object.fromEntries(given.map((name) => [name, params.get(name)])) as Values<K>;
  return { path, values, href: (change) => path + searchOf({ ...values, cursor: undefined, ...change }) };
}
