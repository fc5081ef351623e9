import type { TraceRecord } from "@headwater/model";
import type { Store, StoredRecord } from "@headwater/store";

/** The one way into a project's store, whether records come by OTLP, from a file or from a topic. */
export interface Intake {
  store: Store;
  prepare(arrived: TraceRecord[]): StoredRecord[];
}

export function intakeOf(store: Store): Intake {
  return { store, prepare: (arrived) => arrived.map((record) => store.prepare(record)) };
}
