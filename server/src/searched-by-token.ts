import type { Redactor } from "@headwater/collector";
import type { Store } from "@headwater/store";

/** A search for a redacted value looks for its token too. Records from before its rule hold the value itself. */
export function searchedByToken(store: Store, redactor: Redactor): Store {
  const { text, tokensOf } = redactor;
  const { search, cohorts } = store;
  const formsOf = (value: string): string[] => [text(value), ...tokensOf(value.trim())];
  const asStored = <Query extends { text?: string; resource?: string }>(query: Query): Query => ({
    ...query,
    redacted: { text: query.text && text(query.text), resource: query.resource && text(query.resource), formsOf },
  });
  return {
    ...store,
    until: (signal) => searchedByToken(store.until(signal), redactor),
    listRuns: (filter) => store.listRuns(asStored(filter)),
    cohorts: {
      values: (filter) => cohorts.values(asStored(filter)),
      matchTasks: (query) => cohorts.matchTasks(asStored(query)),
      survivalCounts: (filter) => cohorts.survivalCounts(asStored(filter)),
      agentTotals: (filter) => cohorts.agentTotals(asStored(filter)),
    },
    search: {
      ...search,
      facets: (query) => search.facets(asStored(query)),
      trends: (query) => search.trends(asStored(query)),
      steps: (filter) => search.steps(asStored(filter)),
      incidents: (filter) => search.incidents(asStored(filter)),
      blastRadius: (query, spellings) =>
        search.blastRadius(asStored(query), [...spellings, ...(query.value ? formsOf(query.value) : [])]),
    },
  };
}
