import type { Limits, ServerRole } from "@headwater/model";
import type { Database, Store, StoredRecord } from "@headwater/store";
import type { Logger } from "pino";
import type { Analyzer, HandOver } from "../analysis/analyzer.ts";
import type { Intake } from "../intake.ts";
import type { Metrics } from "../metrics.ts";

export interface PipelineParts {
  roles: ServerRole[];
  database: Database;
  intakeOf(project: string): Intake;
  makeAnalyzer(handOver?: HandOver): Analyzer;
  limits: Limits;
  metrics: Metrics;
  log: Logger;
}

/** How records reach the store, and news of them an analyzer: directly, or through Kafka. */
export interface Pipeline {
  /** Resolves once the records are durable. They may be readable only later. */
  accept(store: Store, records: StoredRecord[]): Promise<void>;
  /** Has the runs of these traces analysed. */
  announce(store: Store, traceIds: string[]): Promise<void>;
  /** Absent unless this process has that role. */
  analyzer?: Analyzer;
  /** Bytes accepted and not yet durable. */
  queuedBytes(): number;
  /** For each topic that this process reads, how many messages of its share are not done with, if that is known. */
  consumerLags(): Promise<{ topic: string; messages?: number }[]>;
  /** Throws unless this process can do the work of its roles now. */
  checkReady(): Promise<void>;
  /** Finishes what is under way. */
  close(): Promise<void>;
}

export function traceIdsOf(records: StoredRecord[]): string[] {
  return [...new Set(records.map((record) => record.trace_id))];
}
