// What passes between the server and its analysis workers.
import { createHash } from "node:crypto";
import { ANALYZER_VERSION, type Question } from "@headwater/analyzer";
import type { ExportFormat, Policy, Spectrum } from "@headwater/model";
import type { Attempt, DerivedRows, Stamp, StoredRun } from "@headwater/store";
import type { Occurrence } from "../alerts/occurrences.ts";

/** A run, and how long it has been since its last record came. */
export interface QuietRun {
  run: StoredRun;
  silenceMs: number;
}

export function quietRunOf(run: StoredRun): QuietRun {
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

export const digestOf = (value: unknown): string => createHash("sha256").update(JSON.stringify(value)).digest("hex");

export function stampOf(settings: Settings): Stamp {
  return { analyzerVersion: ANALYZER_VERSION, settingsDigest: digestOf(settings) };
}

export const keyOf = (project: string, run: StoredRun): string => `${project}/${run.id}`;

/** A run as a process last had it, and the size of its records. */
export interface Held {
  run: StoredRun;
  bytes: number;
}

export interface RunTask {
  project: string;
  subject: QuietRun;
  settings: Settings;
  /** The revision that the process holds, if the records are only those that came after it. */
  after?: string;
  /** The analysis is not worth keeping. */
  once?: boolean;
  spectrum?: Spectrum;
}

/** A process may need all the records after all, or the spectrum for what has proved to be a failed attempt at a task. */
export type Reply<Result> = { result: Result } | { lacks: "records" | Attempt };

export interface SummariseTask extends RunTask {
  generation: bigint;
  /** The stored summary whose steps may be amended. */
  amends?: bigint;
}

export interface Summarised {
  rows: DerivedRows;
  occurrences: Occurrence[];
  changesAtSilenceMs: number;
}

export interface AskTask extends RunTask {
  question: Question | { ask: "export"; format: Exclude<ExportFormat, "otlp"> };
}

export interface ParsedFile {
  /** Lists of records, each serialised by V8, so that the server can take them a few at a time. */
  slices: Uint8Array[];
  warnings: string[];
}
