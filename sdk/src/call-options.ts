// What tool calls and model calls take.
import type { CommonOptions, Labels, Resource } from "./options.ts";

export interface CallOptions extends CommonOptions {
  /** The id that the model gave the tool call. */
  callId?: string;
}

/** What a call came to: its result, or the items of the stream that it returned. */
export type Recorded<Returned> =
  Awaited<Returned> extends AsyncIterable<infer Item> | Generator<infer Item> ? Item[] : Awaited<Returned>;

/** A fixed value, or one worked out from the arguments of each call. */
export type PerCall<Args extends unknown[], Value> = Value | ((...args: Args) => Value | undefined);

/** A fixed value, or one worked out when a call has returned. */
type PerResult<Args extends unknown[], Result, Value> = Value | ((result: Result, ...args: Args) => Value | undefined);

export interface ToolOptions<Args extends unknown[], Result = unknown> extends Labels {
  /** The tool changes the world, and this is how far that can be undone. `none` says that it only reads. */
  effect?: "reversible" | "compensatable" | "partial" | "irreversible" | "unknown" | "none";
  /** What it changes. */
  target?: PerCall<Args, string>;
  /** Whom it affects. */
  subjects?: PerCall<Args, string[]>;
  /** What a lease or the contract must grant. By default, the tool's name. */
  scope?: PerCall<Args, string>;
  idempotencyKey?: PerCall<Args, string>;
  /** It changes only a sandbox. */
  sandbox?: PerCall<Args, boolean>;
  /** The other side recognised the key and did nothing. */
  deduplicated?: PerResult<Args, Result, boolean>;
  reads?: PerResult<Args, Result, Resource[]>;
  writes?: PerResult<Args, Result, Resource[]>;
  /** What it produced for people to keep, such as a report. */
  artifacts?: PerResult<Args, Result, Resource[]>;
}

export interface ModelOptions<Args extends unknown[], Result> extends Labels {
  /** Such as `openai` or `anthropic`. */
  provider?: string;
  /** Picks the prompt, the messages or `{ messages, system?, tools? }`. By default, the first argument. */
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
