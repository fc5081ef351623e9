// What the store adds up over many runs, for the analyzer to draw conclusions from.
import type { HorizonPart, TaskSide } from "./cohorts.ts";

/** A spectrum takes at most this many passing runs, and as many failing ones. */
export const MOST_TRIALS = 100;

/** Other runs of one task: how many passed and failed, and how many of each had a trait. */
export interface Spectrum {
  passed: number;
  failed: number;
  traits: [trait: string, passed: number, failed: number][];
}

/** With a run that passed and one that failed, if it has them. */
export type MatchedSide = Omit<TaskSide, "example"> & { passing?: string; failing?: string };

export interface MatchedTasks {
  tasks: { task: string; a: MatchedSide; b: MatchedSide }[];
  /** All the runs of each cohort, matched or not. */
  runs: { a: number; b: number };
}

/** The sums of runs' measures, by name. */
export type Totals = Record<string, number | undefined>;

export interface SurvivalCounts {
  totals: Totals;
  /** These three are in order. */
  endings: { step: number; errors: number; censored: number }[];
  progress: { step: number; gain: number }[];
  /** A bucket ends at 0, 1, 2, 4, 8 and so on. */
  buckets: { part: HorizonPart; upTo: number; passed: number; runs: number }[];
}

export interface AgentTotals {
  service: string;
  agent: string;
  runs: number;
  totals: Totals;
  /** How many there are, listed or not. */
  agents: number;
}
