// What passes between the server's main thread and its analysis workers.
import type { Question } from "@headwater/analyzer";
import type { RunSummary } from "@headwater/model";
import type { RawRecords, StoredRun } from "@headwater/store";

/** A run, and how long it has been since its last record came. */
export interface Subject {
  run: StoredRun;
  silenceMs: number;
}

export function subjectOf(run: StoredRun): Subject {
  return { run, silenceMs: Math.max(0, Date.now() - receivedAtMs(run)) };
}

export function receivedAtMs(run: StoredRun): number {
  return Number(run.receivedAt / 1_000_000n);
}

export interface SummariseTask {
  subjects: Subject[];
  records: RawRecords;
  maxEvents: number;
}

export type Outcome = { summary: RunSummary; changesAtSilenceMs: number | null } | { error: string };

/** Sent first without records, in case the worker still has the analysis. */
export interface AskTask {
  subject: Subject;
  question: Question;
  records?: RawRecords;
  maxEvents: number;
}

/** An error's class does not survive the trip between threads, so refusals travel as data. */
export type Reply =
  | { kind: "answer"; json: Uint8Array }
  | { kind: "refused"; message: string; notFound: boolean }
  | { kind: "needs-records" };
