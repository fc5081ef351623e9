// What passes between the server's main thread and its analysis workers.
import { createHash } from "node:crypto";
import { ANALYZER_VERSION, type Question } from "@headwater/analyzer";
import type { ExportFormat, Policy, Spectrum } from "@headwater/model";
import type { DerivedRows, RawRecords, Stamp, StoredRun } from "@headwater/store";
import type { Occurrence } from "../alerts/occurrences.ts";

/** A run, and how long it has been since its last record came. */
export interface Subject {
  run: StoredRun;
  silenceMs: number;
}

export function subjectOf(run: StoredRun): Subject {
  return { run, silenceMs: Math.max(0, Date.now() - receivedAtMs(run)) };
}

/** Its analysis takes long enough to be noticed. */
export const isLarge = (run: StoredRun): boolean => run.records > 3000;

export function receivedAtMs(run: StoredRun): number {
  return Number(run.receivedAt / 1_000_000n);
}

/** What every analysis on this server is given. */
export interface Settings {
  maxEvents: number;
  policies: Policy[];
}

export function stampOf(settings: Settings): Stamp {
  const settingsDigest = createHash("sha256").update(JSON.stringify(settings)).digest("hex");
  return { analyzerVersion: ANALYZER_VERSION, settingsDigest };
}

export interface SummariseTask {
  project: string;
  generation: bigint;
  subjects: Subject[];
  records: RawRecords;
  settings: Settings;
}

export type Outcome =
  { rows: DerivedRows; occurrences: Occurrence[]; changesAtSilenceMs: number | null } | { error: string };

/** Sent first without records, in case the worker still has the analysis. */
export interface AskTask {
  project: string;
  subject: Subject;
  question: Question | { ask: "export"; format: ExportFormat };
  spectrum?: Spectrum;
  records?: RawRecords;
  settings: Settings;
}

/** An error's class does not survive the trip between threads, so refusals travel as data. */
export type Reply =
  | { kind: "answer"; bytes: Uint8Array }
  | { kind: "refused"; message: string; notFound: boolean }
  | { kind: "needs-records" };
