// Every public type. This file is published, so it may import nothing from the other rooms.
import type { SpanProcessor } from "@opentelemetry/sdk-trace";

export interface HeadwaterOptions {
  /** The agent's name. */
  service: string;
  /** Where Headwater listens. By default `HEADWATER_URL`, else `http://127.0.0.1:4318`. */
  url?: string;
}

/** What can happen in a run. Each calls `body` at once, and returns or throws what it does. */
export interface Vocabulary {
  /** One request from a person. What `body` returns is the reply that they saw. */
  round<T>(request: unknown, body: (step: Step) => T): T;
  /** One try at a task. A further try with the same name in the same parent is its retry. */
  attempt<T>(options: string | StepOptions, body: (step: Step) => T): T;
  /** One pass of a control loop. Passes with the same name in the same parent are numbered. */
  loop<T>(options: string | LoopOptions, body: (step: Step) => T): T;
  /** A check. It fails if `body` returns `false` or `{ ok: false, reason? }`, or an assertion in it fails. */
  validate<T>(options: string | ValidationOptions<Awaited<T>>, body: (step: Step) => T): T;
  /** Says more about the tool calls, model calls and validations that `body` makes. */
  with<T>(options: CallOptions, body: () => T): T;
}

export interface Headwater extends Vocabulary {
  /** One job of the agent, from start to end. */
  run<T>(options: string | RunOptions, body: (run: Run) => T): T;
  /** Wraps a function, so that each call of it is recorded as a tool call. */
  tool<F extends AnyFunction>(name: string, fn: F, options?: ToolOptions<Parameters<F>>): F;
  /** Wraps a function that calls the named language model. */
  model<F extends AnyFunction>(name: string, fn: F, options?: ModelOptions<Parameters<F>, Awaited<ReturnType<F>>>): F;
  /** The step that the calling code runs in. */
  current(): Step | undefined;
  /** For an application with its own tracer provider: add this to it, and Headwater gets its spans too. */
  spanProcessor(): SpanProcessor;
  /** Sends what has been recorded. Takes at most five seconds, and gives `false` if something is still unsent. */
  flush(): Promise<boolean>;
  /** Flushes, and records nothing more. Wrapped functions go on working. */
  shutdown(): Promise<boolean>;
}

export type AnyFunction = (...args: never[]) => unknown;

/** An earlier step: its `Step`, or the very object or promise that it returned. */
export type Cause = object;

export interface Step {
  /** Its span's id. */
  readonly id: string;
  /** Declares, while the step is open, that it relies on earlier ones. */
  dependsOn(...causes: Cause[]): void;
}

export interface Run extends Step, Vocabulary {
  /** The run's id. */
  readonly id: string;
  /** Its page in Headwater. */
  readonly url: string;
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

export interface StepOptions {
  name: string;
  dependsOn?: Cause[];
}

export interface RunOptions extends StepOptions {
  /** By default a new UUID. Everything recorded under one id is one run. */
  id?: string;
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
  /** Amounts by unit, such as `{ steps: 20 }`. */
  budget?: Record<string, number>;
  /** What ends the loop, in words. */
  exit?: string;
}

export type Verdict = "pass" | "fail" | "inconclusive";

export interface ValidationOptions<Result> extends StepOptions {
  /** The steps whose work it checks. */
  verifies?: Cause[];
  /** The values that it checks. */
  input?: unknown;
  /** Reads the verdict from a result of another shape. */
  verdict?: (result: Result) => Verdict;
}

export interface CallOptions {
  /** The id that the model gave the tool call. */
  callId?: string;
  dependsOn?: Cause[];
}

/** A fixed value, or one worked out from the arguments of each call. */
export type PerCall<Args extends unknown[], Value> = Value | ((...args: Args) => Value | undefined);

export interface ToolOptions<Args extends unknown[]> {
  /** The tool changes the world, and this is how far that can be undone. `none` says that it only reads. */
  effect?: "reversible" | "compensatable" | "partial" | "irreversible" | "unknown" | "none";
  /** What it changes. */
  target?: PerCall<Args, string>;
  /** Whom it affects. */
  subjects?: PerCall<Args, string[]>;
  idempotencyKey?: PerCall<Args, string>;
  /** It changes only a sandbox. */
  sandbox?: PerCall<Args, boolean>;
}

export interface ModelOptions<Args extends unknown[], Result> {
  /** Such as `openai` or `anthropic`. */
  provider?: string;
  /** Picks the prompt, the messages or `{ messages, system? }`. By default, the first argument. */
  input?: (...args: Args) => unknown;
  /** Picks the reply: a text, a message or a chat completion. By default, the result. */
  output?: (result: Result) => unknown;
  /** By default, read from the result's `usage`. */
  usage?: (result: Result) => Usage | undefined;
}

export interface Usage {
  /** Includes both cache counts. */
  inputTokens?: number;
  outputTokens?: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  costUsd?: number;
}
