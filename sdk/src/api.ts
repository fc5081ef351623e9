// The public words and handles. This file and the options are published, so they import nothing from the other rooms.
import type { CallOptions, ModelOptions, Recorded, ToolOptions } from "./call-options.ts";
import type { Contract } from "./contract.ts";
import type {
  Amounts,
  Answer,
  ApprovalOptions,
  BranchOptions,
  Cause,
  CheckpointOptions,
  ClaimOptions,
  HandoffOptions,
  LeaseOptions,
  LeaseTerm,
  LoopOptions,
  MemoryOptions,
  OutcomeOptions,
  Progress,
  RecallOptions,
  RecoveryOptions,
  ResumeOptions,
  Revision,
  RunOptions,
  ScoreOptions,
  StepOptions,
  ValidationOptions,
  WaitOptions,
  WorldOptions,
} from "./options.ts";

export interface HeadwaterOptions {
  /** The agent's name. */
  service: string;
  /** Where Headwater listens. By default `HEADWATER_URL`, else `http://127.0.0.1:4318`. */
  url?: string;
  /** A key with the ingest scope, which chooses the project. By default `HEADWATER_API_KEY`. */
  apiKey?: string;
  /** The agent's version, which each run records. */
  version?: string;
  /** The time in milliseconds since 1970, for a simulation. */
  clock?: () => number;
  /** How much content leaves the process. By default `HEADWATER_CAPTURE`, else `full`. */
  capture?: "full" | "hashed" | "none";
  /** The secret for `hashed`. By default `HEADWATER_HASH_KEY`. Give all of an agent's processes the same one. */
  hashKey?: string;
  /** Gets a copy of each piece of content, and gives what to record. If it gives nothing or throws, nothing is. */
  redact?: (value: unknown, where: { kind: string; name: string; field: string }) => unknown;
  /** A folder in which records wait until Headwater has them. By default `HEADWATER_SPOOL`, else only memory. */
  spool?: string;
  /** Sends to a Kafka topic through a producer of yours. `url` then serves only for the links to runs. */
  kafka?: KafkaOptions;
}

export interface KafkaOptions {
  /** Produces the records to your topic, and resolves once the brokers have them all. */
  send(records: KafkaRecord[]): PromiseLike<unknown>;
  /** The most that one call's records take, before compression. By default 900 KiB. */
  maxBytes?: number;
}

export interface KafkaRecord {
  /** The trace's id, in hex. */
  key: NodeBuffer;
  /** An OTLP export request, in protobuf. */
  value: NodeBuffer;
}

/** `Buffer`, written so that a project without Node's types still compiles. */
type NodeBuffer = typeof globalThis extends { Buffer: { concat(list: never[]): infer Made } } ? Made : Uint8Array;

/** What can happen in a run. A word with a `body` calls it at once, and returns or throws what it does. */
export interface Vocabulary {
  /** One request from a person. What `body` returns is the reply that they saw. */
  round<T>(request: unknown, body: (step: Step) => T): T;
  /** One try at a task. A further try with the same name in the same parent is its retry. */
  attempt<T>(options: string | StepOptions, body: (step: Step) => T): T;
  /** One pass of a control loop. Passes with the same name in the same parent are numbered. */
  loop<T>(options: string | LoopOptions, body: (step: Step) => T): T;
  /** A check. It fails if `body` returns `false` or `{ ok: false, reason? }`, or an assertion in it fails. */
  validate<T>(options: string | ValidationOptions<Awaited<T>>, body: (step: Step) => T): T;
  /** One of several ways forward. */
  branch<T>(options: string | BranchOptions, body: (branch: Branch) => T): T;
  /** Work that answers a failure. It has failed if `body` throws. */
  recover<T>(options: RecoveryOptions, body: (recovery: Recovery) => T): T;
  /** Asks a person. Only `true` or `{ approved: true }` approves; no answer is a timeout. */
  approval<T extends Answer | PromiseLike<Answer>>(options: string | ApprovalOptions, ask: (step: Step) => T): T;
  /** A wait within this process. What `body` returns is what ended it. */
  wait<T>(options: WaitOptions, body: (step: Step) => T): T;
  /** The next version of the whole contract. */
  intent(contract: Contract, revision: Revision & { by: "human" | "agent" }): Step;
  /** The next version of the plan. Its `dependsOn` are its premises. */
  plan(steps: string[], revision?: Revision): Step;
  /** Authority for a limited time. */
  lease(options: LeaseOptions): Lease;
  /** Something that happened outside the agent. */
  world(name: string, payload: unknown, options?: WorldOptions): Step;
  /** The agent has saved its state. The handle's `id` is the checkpoint's. */
  checkpoint(options: CheckpointOptions): Step;
  /** What the agent holds to be true, and why. */
  claim(statement: string, options?: ClaimOptions): Step;
  /** The agent wrote this to its memory. Headwater does not keep it for the agent. */
  remember(key: string, value: unknown, options?: MemoryOptions): Step;
  /** The agent read this from its memory. Returns `value`. */
  recall<T>(key: string, value: T, options?: RecallOptions): T;
  /** Adds to what the run has used, on the current step. */
  spend(amounts: Amounts): void;
  /** How far the run has come, on the current step. */
  progress(progress: Progress): void;
  /** What a user or an evaluator said of a run, now or later. It is no step. */
  score(options: ScoreOptions): void;
  /** Says more about the steps that `body` makes. */
  with<T>(options: CallOptions, body: () => T): T;
}

export interface Headwater extends Vocabulary {
  /** One job of the agent, from start to end. */
  run<T>(options: string | RunOptions, body: (run: Run) => T): T;
  /** Carries on the run that a token names, in any process. A bad token starts a new run. */
  resume<T>(options: string | ResumeOptions, body: (run: Run) => T): T;
  /** What came of an earlier action, however much later. It joins that action's run. */
  outcome(action: Cause, options: OutcomeOptions): Step;
  /** Wraps a function, so that each call of it is recorded as a tool call. */
  tool<F extends AnyFunction>(name: string, fn: F, options?: ToolOptions<Parameters<F>, Recorded<ReturnType<F>>>): F;
  /** Wraps a function that calls the named language model. */
  model<F extends AnyFunction>(name: string, fn: F, options?: ModelOptions<Parameters<F>, Recorded<ReturnType<F>>>): F;
  /** The step that the calling code runs in. */
  current(): Step | undefined;
  /** For an application with its own tracer provider: add this to it, and Headwater gets its spans too. */
  spanProcessor(): SpanProcessor;
  /** Sends what has been recorded. Takes at most five seconds, and gives `false` if something is still unsent. */
  flush(): Promise<boolean>;
  /** Flushes, and records nothing more. Wrapped functions go on working. */
  shutdown(): Promise<boolean>;
}

/** Fits the providers of OpenTelemetry JS 2 and 3, and needs the types of neither. */
interface SpanProcessor {
  onStart(span: object): void;
  onEnd(span: object): void;
  forceFlush(): Promise<void>;
  shutdown(): Promise<void>;
}

// biome-ignore lint/suspicious/noExplicitAny: a parameter with no annotation takes this type, and nothing fits `never`.
export type AnyFunction = (...args: any[]) => unknown;

export interface Step {
  /** Its span's id. */
  readonly id: string;
  /** Names the step and its run in another process. It is short, safe in a URL, and no secret. */
  readonly token: string;
  /** Declares, while the step is open, that it relies on earlier ones. */
  dependsOn(...causes: Cause[]): void;
}

export interface Branch extends Step {
  /** Says, while the branch is open, that its work is given up. */
  abandon(): void;
}

export interface Recovery extends Step {
  setResult(result: "succeeded" | "partial" | "failed"): void;
}

export interface Lease extends Step {
  /** The lease's id. */
  readonly id: string;
  renew(term: LeaseTerm): Step;
  revoke(options?: Omit<LeaseTerm, "expiresAt" | "ttlMs">): Step;
}

export interface Run extends Step, Vocabulary {
  /** The run's id. */
  readonly id: string;
  /** Its page in Headwater. */
  readonly url: string;
  /** The token of an earlier step. */
  tokenOf(step: Cause): string;
  /** Begins a wait that outlives this process, and gives the token to resume from. Return after calling it. */
  suspend(options: WaitOptions): string;
  /** Passes the run on, and gives the token that the receiver resumes from. Return after calling it. */
  handoff(options: HandoffOptions): string;
  /** How the run ends. By default `completed` if its body returns, and `failed` if that throws. */
  setStatus(status: RunStatus): void;
}

export type RunStatus =
  | "completed"
  | "partially-completed"
  | "failed"
  | "cancelled"
  | "expired"
  | "revoked"
  | "handed-off"
  | "suspended"
  | "blocked";
