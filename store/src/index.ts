export type { AlertStore, StoredAlert } from "./alerts.ts";
export { type DerivedRows, derivedRows, incidentId } from "./derived-rows.ts";
export { openEmbeddedEngine } from "./embedded-engine.ts";
export { parseRecords, type RawRecords } from "./record-columns.ts";
export { StoreBusyError } from "./record-writer.ts";
export type { StoredRun } from "./run-membership.ts";
export type { Stamp, SummarisedRun } from "./run-summaries.ts";
export type { Search } from "./search/index.ts";
export { openStore, type Store } from "./store.ts";
