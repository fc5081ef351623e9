import type { Filters } from "./filters.ts";
import { searchOf, useSearchAs } from "./search.ts";

const OF_RUNS = [
  ...(["since", "until", "service", "agent", "model", "tool", "user", "version", "finding", "task"] as const),
  ...(["resource", "incident", "text", "status", "attention", "lowScore"] as const),
] as const;

export type RunFilterName = (typeof OF_RUNS)[number];
type Values<K extends string> = Partial<Record<K, string>>;

/** The filters that the list of runs and trends share, and `K`, which are the screen's own. */
export interface RunFilters<K extends string = never> extends Filters<RunFilterName | K> {
  /** The shared ones, for the API or for a link. */
  search: Values<RunFilterName> & { attribute: string[] };
  isNarrowed: boolean;
  href(change: Values<RunFilterName | K | "cursor"> & { attribute?: string[] }): string;
}

const asGiven = (params: URLSearchParams): URLSearchParams => params;

export function useRunFilters<K extends string>(path: string, own: readonly K[]): RunFilters<K> {
  const params = useSearchAs(asGiven);
  const valuesOf = <Name extends string>(names: readonly Name[]): Values<Name> =>
    Object.fromEntries(
      names.filter((name) => params.get(name)).map((name) => [name, params.get(name)]),
    ) as Values<Name>;
  const search = { ...valuesOf(OF_RUNS), attribute: params.getAll("attribute").filter(Boolean) };
  return {
    path,
    values: valuesOf([...OF_RUNS, ...own]),
    search,
    isNarrowed: searchOf(search) !== "",
    href: (change) => path + searchOf({ ...search, ...valuesOf(own), cursor: undefined, ...change }),
  };
}
