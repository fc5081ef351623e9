import type { RunFilter, RunPage, Spectrum, TraceRecord } from "@headwater/model";
import { type AlertStore, alertStore } from "./alerts.ts";
import { type CohortQueries, cohortQueries } from "./cohort-queries.ts";
import { openDigester } from "./digest.ts";
import { type Engine, jsonRows } from "./engine.ts";
import { migrate } from "./migrations.ts";
import type { RawRecords } from "./record-columns.ts";
import { readRecords, unheldRecords } from "./record-reader.ts";
import { RecordWriter } from "./record-writer.ts";
import { resolveRun } from "./resolve-run.ts";
import { findRuns, type StoredRun, type StoredTrace, tracesUnder } from "./run-membership.ts";
import {
  type Backlog,
  findBacklog,
  readFirstView,
  retireRuns,
  type Stamp,
  type SummarisedRun,
  saveSummaries,
} from "./run-summaries.ts";
import { type Search, searchIn } from "./search/index.ts";
import { listRuns } from "./search/runs.ts";
import { spectrumFor } from "./spectrum.ts";

export interface Store {
  project: string;
  /** Resolves once the records are on disk. Writing a record again changes nothing that can be read. */
  write(records: TraceRecord[]): Promise<void>;
  /** A mark in the order of writes: whatever is read after this call reflects every write up to it. */
  writtenThrough(): bigint;
  queuedBytes(): number;
  unheld(records: TraceRecord[]): Promise<TraceRecord[]>;
  readRecords(traceIds: string[]): Promise<RawRecords>;

  findTraces(traceIds: string[]): Promise<StoredTrace[]>;
  findRuns(runIds: string[]): Promise<StoredRun[]>;
  resolveRun(reference: string): Promise<StoredRun>;

  saveSummaries(summaries: SummarisedRun[]): Promise<void>;
  readFirstView(runId: string, key: string, stamp: Stamp): Promise<Uint8Array | undefined>;
  retireRuns(runIds: string[]): Promise<void>;
  findBacklog(stamp: Stamp): Promise<Backlog>;
  listRuns(filter: RunFilter): Promise<RunPage>;
  cohorts: CohortQueries;
  spectrumFor(runId: string): Promise<Spectrum | undefined>;
  search: Search;

  alerts: AlertStore;

  /** Throws unless a row can be written to disk now. */
  checkWritable(): Promise<void>;
  /** Finishes the writes that it has accepted, and closes the engine. */
  close(): Promise<void>;
}

interface StoreOptions {
  project?: string;
  maxQueuedBytes?: number;
}

/** Brings the schema up to date. The store owns the engine from here on, and closes it if it cannot open. */
export async function openStore(engine: Engine, options: StoreOptions = {}): Promise<Store> {
  const { project = "default", maxQueuedBytes = 64 * 2 ** 20 } = options;
  const scope = { engine, project };
  try {
    await migrate(engine);
    const digest = await openDigester(scope);
    const writer = await RecordWriter.open(scope, digest, maxQueuedBytes);
    return {
      project,
      write: (records) => writer.write(records),
      writtenThrough: () => writer.writtenThrough,
      queuedBytes: () => writer.queuedBytes,
      unheld: (records) => unheldRecords(scope, digest, records),
      readRecords: (traceIds) => readRecords(scope, traceIds),
      findTraces: (traceIds) => tracesUnder(scope, traceIds),
      findRuns: (runIds) => findRuns(scope, runIds),
      resolveRun: (reference) => resolveRun(scope, reference),
      saveSummaries: (summaries) => saveSummaries(scope, summaries),
      readFirstView: (runId, key, stamp) => readFirstView(scope, runId, key, stamp),
      retireRuns: (runIds) => retireRuns(scope, runIds),
      findBacklog: (stamp) => findBacklog(scope, stamp),
      listRuns: (filter) => listRuns(scope, filter),
      alerts: alertStore(scope),
      cohorts: cohortQueries(scope),
      spectrumFor: (runId) => spectrumFor(scope, runId),
      search: searchIn(scope),
      checkWritable: () => engine.insert("write_checks", jsonRows([{ project }])),
      async close() {
        await writer.drain();
        await engine.close();
      },
    };
  } catch (error) {
    await engine.close();
    throw error;
  }
}
