import { createRedactor, type RedactionOptions, type Redactor } from "@headwater/collector";
import { markIfClaimed, type TraceRecord } from "@headwater/model";
import type { Store, StoredRecord } from "@headwater/store";

/** The one way into a project's store, whether records come by OTLP, from a file or from a topic. */
export interface Intake {
  store: Store;
  prepare(arrived: TraceRecord[]): StoredRecord[];
  /** For the notices of an erasure that this server carries out. */
  prepareOwn(notices: TraceRecord[]): StoredRecord[];
  /** What redaction may have stored in place of a value. */
  tokensOf(value: string): string[];
  /** What a text is stored as. */
  redact(text: string): string;
}

export function intakeOf(store: Store, redaction?: RedactionOptions): Intake {
  const redactor = createRedactor(store.key("redaction"), redaction);
  return {
    store: searchedByToken(store, redactor),
    prepare: (arrived) => arrived.map((record) => store.prepare(record, markIfClaimed(redactor.record(record)))),
    prepareOwn: (notices) => notices.map((record) => store.prepare(record, redactor.record(record))),
    tokensOf: (value) => [redactor.text(value), ...redactor.tokensOf(value)],
    redact: redactor.text,
  };
}

/** A search for a redacted value looks for its token too. Records from before its rule hold the value itself. */
function searchedByToken(store: Store, { text, tokensOf }: Redactor): Store {
  const { search } = store;
  const asStored = <Query extends { text?: string; resource?: string }>(query: Query): Query => ({
    ...query,
    redacted: { text: query.text && text(query.text), resource: query.resource && text(query.resource) },
  });
  return {
    ...store,
    listRuns: (filter) => store.listRuns(asStored(filter)),
    search: {
      ...search,
      facets: (query) => search.facets(asStored(query)),
      steps: (filter) => search.steps(asStored(filter)),
      incidents: (filter) => search.incidents(asStored(filter)),
      blastRadius: (query, spellings) =>
        search.blastRadius(asStored(query), [
          ...spellings,
          ...(query.value ? [text(query.value), ...tokensOf(query.value.trim())] : []),
        ]),
    },
  };
}
