import { createRedactor, type RedactionOptions, type Redactor } from "@headwater/collector";
import type { TraceRecord } from "@headwater/model";
import type { Store, StoredRecord } from "@headwater/store";

/** The one way into a project's store, whether records come by OTLP, from a file or from a topic. */
export interface Intake {
  store: Store;
  prepare(arrived: TraceRecord[]): StoredRecord[];
  /** What a text is stored as. */
  redact(text: string): string;
}

export function intakeOf(store: Store, redaction?: RedactionOptions): Intake {
  const redactor = createRedactor(store.key("redaction"), redaction);
  return {
    store: searchedByToken(store, redactor),
    prepare: (arrived) => arrived.map((record) => store.prepare(record, redactor.record(record))),
    redact: redactor.text,
  };
}

/** A search for a redacted value looks for what was stored in its place. */
function searchedByToken(store: Store, { text, conceal }: Redactor): Store {
  const { search } = store;
  const asStored = <Query extends { text?: string; resource?: string }>(query: Query): Query => ({
    ...query,
    ...(query.text && { text: text(query.text) }),
    ...(query.resource && { resource: text(query.resource) }),
  });
  return {
    ...store,
    listRuns: (filter) => store.listRuns(asStored(filter)),
    search: {
      ...search,
      facets: (query) => search.facets(asStored(query)),
      steps: (filter) => search.steps(asStored(filter)),
      blastRadius: (query, spellings) =>
        search.blastRadius(asStored(query), [
          ...spellings,
          ...(query.value ? [text(query.value), conceal(query.value.trim())] : []),
        ]),
    },
  };
}
