import type { Store, StoredRecord } from "@headwater/store";
import type { Analyzer } from "../analysis/analyzer.ts";

/** How records reach the store, and news of them an analyzer: directly, or through Kafka. */
export interface Pipeline {
  /** Resolves once the records are durable. They may be readable only later. */
  accept(store: Store, records: StoredRecord[]): Promise<void>;
  /** Has the runs of these traces analysed. */
  announce(store: Store, traceIds: string[]): Promise<void>;
  /** Absent unless this process has that role. */
  analyzer?: Analyzer;
  /** Throws unless this process can do the work of its roles now. */
  checkReady(): Promise<void>;
  /** Finishes what is under way. */
  close(): Promise<void>;
}

export function traceIdsOf(records: StoredRecord[]): string[] {
  return [...new Set(records.map((record) => record.trace_id))];
}
