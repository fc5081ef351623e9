// What the words take.
import type { Contract } from "./contract.ts";

/** An earlier step: its handle, its token, or the very object or promise that it returned or threw. */
export type Cause = object | string;

/** A date, milliseconds since 1970, or ISO 8601 text. */
export type Moment = Date | number | string;

/** Amounts by unit, such as `{ usd: 5, steps: 20 }`. */
export type Amounts = Record<string, number>;

/** A file, record or URL: its id, or that and the version that was seen. */
export type Resource = string | { id: string; version?: string | number };

export interface Labels {
  /** Who acts. */
  actor?: string;
  /** The goal and the task that the step serves. They pass down to its children. */
  goal?: string;
  task?: string;
  tags?: string[];
}

export interface CommonOptions extends Labels {
  dependsOn?: Cause[];
}

export interface StepOptions extends CommonOptions {
  name: string;
}

export interface RunOptions extends StepOptions {
  /** By default a new UUID. Everything recorded under one id is one run. */
  id?: string;
  /** What a person has asked of the agent. It is the contract's first version. */
  intent?: Contract;
  /** The id of the run that this one repeats. */
  rerunOf?: string;
  /** The most that it may spend. */
  budget?: Amounts;
}

export interface ResumeOptions extends Partial<StepOptions> {
  token: string;
  /** The id of the checkpoint that it starts from. */
  checkpoint?: string;
  /** The resources that it looks at again, and the parts of its state that it checks again. */
  reobserved?: string[];
  revalidated?: string[];
  /** A token holds neither the run's limit nor what it has spent so far. */
  budget?: Amounts;
  spent?: Amounts;
}

export interface LoopOptions extends StepOptions {
  class?:
    | "bounded"
    | "conditional"
    | "event"
    | "periodic"
    | "persistence"
    | "supervisory"
    | "recovery"
    | "reflexive"
    | "human-gate";
  owner?: string;
  budget?: Amounts;
  /** The id of the lease that it runs under. */
  lease?: string;
  /** What ends the loop, in words. */
  exit?: string;
}

export type Verdict = "pass" | "fail" | "inconclusive";

export interface ValidationOptions<Result> extends StepOptions {
  /** The steps whose work it checks. */
  verifies?: Cause[];
  /** The values that it checks. */
  input?: unknown;
  /** What it looked at, at the versions that it saw. */
  checked?: Resource[];
  /** Reads the verdict from a result of another shape. */
  verdict?: (result: Result) => Verdict;
}

export interface BranchOptions extends StepOptions {
  /** The step that it forks from. */
  from?: Cause;
}

export interface RecoveryOptions extends Partial<StepOptions> {
  type: "retry" | "replan" | "rollback" | "compensate" | "repair";
  /** What it tries again, replaces, undoes, makes up for or mends. */
  of: Cause | Cause[];
}

export interface ApprovalOptions extends StepOptions {
  /** The tools, scopes or reserved decisions that it would permit. By default, its name. */
  scopes?: string[];
  /** Who is asked. */
  by?: string;
  /** What they are shown. */
  input?: unknown;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a function that answers nothing returns void
export type Answer = void | boolean | { approved: boolean; by?: string; attentionSeconds?: number } | null | undefined;

export interface WaitOptions extends StepOptions {
  for: "event" | "time" | "human";
  /** When to wake; for an event or a person, the deadline. */
  until?: Moment;
}

export interface HandoffOptions extends CommonOptions {
  to: string;
  /** The parts that the receiver gets: `intent`, `plan`, `leases`, `effects`, and any of your own. */
  passed: string[];
}

export interface CheckpointOptions extends CommonOptions {
  /** By default a new UUID. */
  id?: string;
  /** The parts that it holds: `intent`, `plan`, `leases`, `effects`, and any of your own. */
  saved: string[];
  /** The state was checked, and is fit to go back to. */
  trusted?: boolean;
}

export interface Revision extends CommonOptions {
  /** By default the agent. */
  by?: "human" | "agent";
  reason?: string;
  approvedBy?: string;
}

export interface LeaseTerm extends CommonOptions {
  expiresAt?: Moment;
  /** Instead of `expiresAt`: how long it lasts from now. */
  ttlMs?: number;
  /** Who grants, renews or revokes it. */
  by?: string;
}

export interface LeaseOptions extends LeaseTerm {
  /** What it permits. `*` stands for any text. */
  scopes?: string[];
  /** By default a new UUID. With the id of an earlier lease, `action` renews or revokes that one. */
  id?: string;
  action?: "grant" | "renew" | "revoke";
}

export interface WorldOptions extends CommonOptions {
  source?: string;
  occurredAt?: Moment;
  /** What it changed. */
  writes?: Resource[];
}

export interface ClaimOptions extends CommonOptions {
  /** `success` claims that the work is done. */
  type?: "belief" | "hypothesis" | "success";
  /** From 0 to 1. */
  confidence?: number;
  supportedBy?: Cause[];
  opposedBy?: Cause[];
  /** The claims or memories that it shows to be wrong. */
  refutes?: Cause[];
}

export interface MemoryOptions extends CommonOptions {
  /** The task that the memory holds for. `*` stands for any text. */
  scope?: string;
  source?: string;
}

export interface RecallOptions extends MemoryOptions {
  writtenAt?: Moment;
}

export interface OutcomeOptions extends Partial<StepOptions> {
  verdict: "good" | "bad" | "neutral";
  score?: number;
  detail?: unknown;
}

export interface ScoreOptions {
  /** What was measured, such as `feedback` or `correctness`. */
  name: string;
  /** From 0, the worst, to 1, or whether it was good. False and anything under 0.5 is low. */
  score?: number | boolean;
  /** A number on any other scale. It is never taken to be low. */
  value?: number;
  /** The result in a word, such as `pass`, `fail` or `thumbs_down`. */
  label?: string;
  explanation?: string;
  /** The run's id, or one of its trace ids. By default, the run that the calling code is in. */
  run?: string;
  /** The one step that it is about, in place of `run`. */
  step?: Cause;
}

/** Shares run from 0 to 1. */
export interface Progress {
  /** By default, the weighted share of the checklist that is done. */
  completion?: number;
  checklist?: { item: string; done: boolean; weight?: number }[];
  riskRemoved?: number;
  optionsOpened?: number;
}
