// What every file that lists a conversation, rather than spans, is read into.
import type { Json } from "@headwater/model";

export interface Transcript {
  /**
   * The run as its file has it. Its hash is the trace id, so a run keeps its id when a reader improves.
   * The hash ignores the order of keys, so readers must too: they write structures with `canonicalJson`.
   */
  content: Json;
  name?: string;
  task?: string;
  model?: string;
  /** The tools' definitions, as JSON text. */
  tools?: string;
  score?: number;
  failed?: boolean;
  steps: Step[];
}

export type Step = Input | Reply | Result;

/** What a person or the system said. */
export interface Input {
  kind: "input";
  /** The place in the file's list of messages. A system prompt may stand outside that list. */
  message?: number;
  role: "person" | "system";
  actor?: string;
  text: string;
}

/** One answer of the model. */
export interface Reply {
  kind: "reply";
  message: number;
  actor?: string;
  model?: string;
  parts: Part[];
}

/** Named as in the GenAI conventions. */
export type Part = { type: "text" | "reasoning"; content: string } | Call;

export interface Call {
  type: "tool_call";
  /** As the file has it: it may repeat. */
  id?: string;
  name: string;
  /** Unparsed, so that no digit is lost. */
  arguments: string;
}

/** What a tool returned. */
export interface Result {
  kind: "result";
  message: number;
  callId?: string;
  name?: string;
  text: string;
  isError: boolean;
}
