import type { KeyObject } from "node:crypto";
import type { RunFilter, RunPage, Spectrum, TraceRecord } from "@headwater/model";
import type { Engine, Scope } from "./engine/engine.ts";
import { until } from "./engine/query-caps.ts";
import type { Fence } from "./erasure/fence.ts";
import { type Eraser, eraserIn } from "./erasure/index.ts";
import { PART_COLUMNS, RAW_COLUMNS, type RawRecords } from "./records/record-columns.ts";
import { type RecordHashes, recordHashes } from "./records/record-hashes.ts";
import { type Reading, readColumns, unheldRecords } from "./records/record-reader.ts";
import type { RecordWriter } from "./records/record-writer.ts";
import { type SealLogTable, sealLogTable } from "./records/seal-log.ts";
import { REPLACED, type StoredRecord, storedRecord } from "./records/stored-record.ts";
import { onceJoinedTo } from "./runs/joined-calls.ts";
import { type Naming, resolveRun } from "./runs/resolve-run.ts";
import { findRuns, runsTouchedBy, type StoredRun, type StoredTrace, tracesUnder } from "./runs/run-membership.ts";
import {
  type Backlog,
  findBacklog,
  type NoteName,
  nextGeneration,
  readNote,
  retireRuns,
  type Stamp,
  type SummarisedRun,
  saveSummaries,
} from "./runs/run-summaries.ts";
import { type Attempt, runsWithOldEvidence, spectrumFor } from "./runs/spectrum.ts";
import { amendableGeneration } from "./runs/step-edition.ts";
import { type CohortQueries, cohortQueries } from "./search/cohort-queries.ts";
import { type Search, searchIn } from "./search/index.ts";
import { type DueReviews, findDueReviews } from "./search/reviews.ts";
import { listRuns } from "./search/runs.ts";
import { type AlertStore, alertStore } from "./service/alerts.ts";
import { type JudgeHealth, judgeHealth } from "./service/judge-health.ts";
import { deriveKey } from "./service/secret.ts";
import { type TriageStore, triageStore } from "./service/triage.ts";

/** One project's data. Nothing here reads or writes another's. */
export interface Store {
  project: string;
  /** The same in every process that has the secret. */
  key(purpose: string, otherSecret?: string): KeyObject;
  /** Touches no table. `kept` is what redaction has left of the record, and `marks` join it to other calls. */
  prepare(arrived: TraceRecord, kept?: TraceRecord, marks?: string): StoredRecord;
  /** Resolves once the records are on disk. Writing a record again changes nothing that can be read. */
  write(records: StoredRecord[]): Promise<void>;
  /** A mark in the order of writes: whatever is read after this call reflects every write up to it. */
  writtenThrough(): bigint;
  /** As `Database.damagedParts`. Nothing tells whose rows they held. */
  damagedParts(): string[];
  unheld(records: StoredRecord[]): Promise<StoredRecord[]>;
  readRecords(traceIds: string[], how?: Reading): Promise<RawRecords>;
  /** For `parseRecordParts`. It also gives the rows that stand-ins have replaced. */
  readRecordParts(traceIds: string[], how: Reading): Promise<RawRecords>;

  findTraces(traceIds: string[]): Promise<StoredTrace[]>;
  runsTouchedBy(traceIds: string[]): Promise<{ runId: string; traceId: string }[]>;
  findRuns(runIds: string[]): Promise<StoredRun[]>;
  onceJoinedTo(runIds: string[]): Promise<string[]>;
  resolveRun(reference: string, naming?: Naming): Promise<StoredRun>;

  /** Ask before looking up the runs. Of two summaries or retirements of a run, the greater generation stands. */
  nextGeneration(): Promise<bigint>;
  saveSummaries(summaries: SummarisedRun[]): Promise<void>;
  amendableGeneration(runId: string): Promise<bigint | undefined>;
  readNote<Note>(runId: string, name: NoteName, stamp: Stamp): Promise<Note | undefined>;
  retireRuns(runIds: string[], generation: bigint): Promise<void>;
  findBacklog(stamp: Stamp): Promise<Backlog>;
  listRuns(filter: RunFilter): Promise<RunPage>;
  dueReviews(due: DueReviews): ReturnType<typeof findDueReviews>;
  cohorts: CohortQueries;
  spectrumFor(attempt: Attempt): Promise<Spectrum>;
  /** By default, in any task. */
  runsWithOldEvidence(tasks?: string[]): Promise<string[]>;
  search: Search;
  /** The same store, whose questions across runs are cancelled by the signal. */
  until(signal: AbortSignal): Store;

  alerts: AlertStore;
  triage: TriageStore;
  judgeHealth: JudgeHealth;
  seals: SealLogTable;
  hashes: RecordHashes;
  eraser: Eraser;
}

export function projectStore(
  scope: Scope,
  writer: RecordWriter,
  fence: Fence,
  secret: string,
  cappedEngine: Engine,
): Store {
  const { project } = scope;
  const key = (purpose: string, otherSecret?: string): KeyObject => deriveKey(otherSecret ?? secret, project, purpose);
  const recordKeys = { digest: key("record-digest"), mac: key("record-mac") };
  const eraser = eraserIn(scope, writer, fence, recordKeys.mac);
  const acrossRuns = (engine: Engine): Pick<Store, "listRuns" | "cohorts" | "search"> => ({
    listRuns: (filter) => listRuns({ engine, project }, filter),
    cohorts: cohortQueries({ engine, project }),
    search: searchIn({ engine, project }),
  });
  const store: Store = {
    project,
    eraser,
    key,
    prepare: (arrived, kept = arrived, marks = undefined) => storedRecord(recordKeys, arrived, kept, marks),
    write: eraser.write,
    writtenThrough: () => writer.writtenThrough(),
    damagedParts: () => scope.engine.damagedParts?.() ?? [],
    unheld: async (records) => unheldRecords(scope, await eraser.admissible(records)),
    readRecords: (traceIds, how) =>
      readColumns(scope, RAW_COLUMNS, traceIds, { ...how, only: `run_key_rank != ${REPLACED}` }),
    readRecordParts: (traceIds, how) => readColumns(scope, PART_COLUMNS, traceIds, how),
    findTraces: (traceIds) => tracesUnder(scope, traceIds),
    runsTouchedBy: (traceIds) => runsTouchedBy(scope, traceIds),
    findRuns: (runIds) => findRuns(scope, runIds),
    onceJoinedTo: (runIds) => onceJoinedTo(scope, runIds),
    resolveRun: (reference, naming) => resolveRun(scope, reference, naming),
    nextGeneration: () => nextGeneration(scope),
    saveSummaries: (summaries) =>
      eraser.unlessErased(
        summaries.map(({ run }) => run),
        () => saveSummaries(scope, summaries),
      ),
    amendableGeneration: (runId) => amendableGeneration(scope, runId),
    readNote: (runId, name, stamp) => readNote(scope, runId, name, stamp),
    retireRuns: (runIds, generation) => fence.pass(() => retireRuns(scope, runIds, generation)),
    findBacklog: (stamp) => findBacklog(scope, stamp),
    dueReviews: (due) => findDueReviews(scope, due),
    alerts: alertStore(scope, fence),
    triage: triageStore(scope),
    judgeHealth: judgeHealth(scope),
    seals: sealLogTable(scope),
    hashes: recordHashes(scope, recordKeys.mac),
    spectrumFor: (attempt) => spectrumFor(scope, attempt),
    runsWithOldEvidence: (tasks) => runsWithOldEvidence(scope, tasks),
    ...acrossRuns(cappedEngine),
    until: (signal) => ({ ...store, ...acrossRuns(until(cappedEngine, signal)) }),
  };
  return store;
}
