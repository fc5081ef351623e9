// What every file that lists a conversation, rather than spans, is read into.
import type { Billed, Json } from "@headwater/model";

export interface Transcript {
  /**
   * What the trace id is made from: the run as its file has it, or, if the file `grows`, the session's own id.
   * The hash ignores the order of keys, so readers must too: they write structures with `canonicalJson`.
   */
  content: Json;
  /** A longer copy of the file may come later, and must extend the same trace. */
  grows?: boolean;
  /** Equal among traces that are one run. */
  runKey?: Json;
  name?: string;
  task?: string;
  actor?: string;
  model?: string;
  provider?: string;
  /** The tools' definitions, as JSON text. */
  tools?: string;
  score?: number;
  failed?: boolean;
  /** The working directory. */
  directory?: string;
  /** What the file states for the whole run. It may count calls that state nothing, or that are not listed. */
  totals?: Usage;
  /** The place of a line after the last step that told of the whole run. */
  lastMessage?: number;
  /** Release 0.1.0 made other spans of the same lines. These replace them. */
  mended?: boolean;
  /** How many steps to leave room for before the first, where times have to be invented. */
  stepsBefore?: number;
  /** The main agent's. Absent if the file holds only sub-agents. */
  steps?: Step[];
  /** The steps of each sub-agent, at any depth, by its id. */
  agents?: Map<string, Step[]>;
}

export type Step = Input | Reply | Result;

interface Placed {
  /** The place in the file's list of messages. A system prompt may stand outside that list. */
  message?: number;
  /** The place of a later message that added to it. */
  lastMessage?: number;
  /** Where one message gives several steps: how many of them come before it. */
  rank?: number;
  /** Rises when a longer file adds to it in its place. */
  additions?: number;
  /** It happened in an earlier session, from which this one was forked. */
  copied?: boolean;
  /** When it was written down, in nanoseconds. For a reply, its last part. */
  time?: bigint;
  /** In a file that grows: what tells it from the agent's other steps, in every copy of the file. */
  id?: string;
}

/** What a person, the system or another agent said. */
export interface Input extends Placed {
  kind: "input";
  role: "person" | "system" | "agent";
  /** What it is, where its role does not say. */
  name?: string;
  actor?: string;
  text: string;
}

/** One answer of the model. */
export interface Reply extends Placed {
  kind: "reply";
  message: number;
  actor?: string;
  model?: string;
  responseId?: string;
  usage?: Usage;
  error?: string;
  /** The harness wrote it, and no model ran. */
  scripted?: boolean;
  parts: Part[];
}

export type Usage = Billed;

/** Named as in the GenAI conventions. */
export type Part = { type: "text" | "reasoning"; content: string } | Call;

export interface Call {
  type: "tool_call";
  /** As the file has it: it may repeat. */
  id?: string;
  name: string;
  /** Unparsed, so that no digit is lost. */
  arguments: string;
  /** Where a reply is written down part by part: when this one was. */
  time?: bigint;
  agents?: SubAgent[];
}

/** What a tool returned. */
export interface Result extends Placed {
  kind: "result";
  message: number;
  callId?: string;
  name?: string;
  text: string;
  isError: boolean;
  agents?: SubAgent[];
}

/** A sub-agent that a call started. Its steps may be in another file. */
export interface SubAgent {
  id: string;
  name?: string;
}
