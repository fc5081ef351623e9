// The names that travel on the wire. This file imports nothing, so the SDK can bundle it alone.
// The reference of attributes is made from the comments in ATTR.

export const ATTR = {
  /** One of the event kinds. */
  kind: "headwater.kind",
  /** The event's name, where the span's name holds more than that. */
  name: "headwater.name",
  /** The run. One span of each trace is enough. */
  runId: "headwater.run.id",
  /** What went in and came out, as text or JSON text, for kinds that the GenAI conventions have no name for. */
  input: "headwater.input",
  output: "headwater.output",
  /** Who an `input` came from: `person` (the default), `system` or `agent`. */
  role: "headwater.role",
  /** Labels. `task` and `goal` pass down to children. */
  actor: "headwater.actor",
  task: "headwater.task",
  goal: "headwater.goal",
  tags: "headwater.tags",
  /** `waiting` or `unknown`, which a span's own status cannot say. */
  status: "headwater.status",
  /** JSON lists of `{ id, version? }`. */
  reads: "headwater.reads",
  writes: "headwater.writes",
  artifacts: "headwater.artifacts",
  /** A tool's view of what it changed. */
  stateBefore: "headwater.state.before",
  stateAfter: "headwater.state.after",
  /** In US dollars. */
  cost: "headwater.cost_usd",
  /** Of the tokens written to the cache, those that are kept for an hour. They cost more. */
  cacheWrite1hTokens: "headwater.usage.cache_write_1h_tokens",
  /** Of the input and the output, the tokens that are sound. They cost more. */
  inputAudioTokens: "headwater.usage.input_audio_tokens",
  outputAudioTokens: "headwater.usage.output_audio_tokens",
  /** `flex`, `priority`, `batch`, `fast` or the like, where a call was not billed at the standard rate. */
  serviceTier: "headwater.usage.service_tier",
  /** JSON `{ [model]: { input, output, cacheRead, cacheWrite } }`: what other models used in this call, beside its own counts. */
  otherModels: "headwater.usage.other_models",

  /** A stream is one process's share of one run. Its records are numbered from 1, so that a hole shows. */
  stream: "headwater.stream",
  sequence: "headwater.sequence",
  /** On a zero-length span: the id of the span that has just started. The two are read as one event. */
  announces: "headwater.announces",
  /** On an announcement: another is due within this many milliseconds, for as long as the span is open. */
  heartbeat: "headwater.heartbeat_ms",
  /** `hashed` or `none`, where content was not captured in full. */
  capture: "headwater.capture",

  /** On a span link, which points at the cause: the kind of edge, and what it means. */
  edgeKind: "headwater.edge.kind",
  edgeRelation: "headwater.edge.relation",

  // Headwater sets the rest.
  /** Resource attributes: the file that a record was read from, and which of its runs. Not part of its identity. */
  sourceFile: "headwater.source.file",
  sourceIndex: "headwater.source.index",
  /** The place of a message, and of a tool's result, in a transcript's list. */
  sourceMessage: "headwater.source.message",
  sourceResultMessage: "headwater.source.result_message",
  /** On a model call from a transcript: it saw every earlier message under the same parent span. */
  sawHistory: "headwater.saw_history",
  /** On a span read from a file that grows: a copy with a higher number replaces this one, and is no conflict. */
  revision: "headwater.revision",
  /** `all` where a reader made up the record's times, `duration` where it knew only one of them. */
  inventedTime: "headwater.invented_time",
  /** JSON list of `{ key, bytes, sha256 }` for values that a limit cut. */
  cut: "headwater.cut",
  /** `content` or `everything`, on a record that is read back after an erasure. */
  erased: "headwater.erased",
  /** The store sets it on a record that already told of an erasure when it arrived. */
  erasureClaimed: "headwater.erasure_claimed",
} as const;

/** The tag of a step at which an agent's history was replaced by a summary. */
export const COMPACTION = "compaction";

export const GEN_AI = {
  operation: "gen_ai.operation.name",
  provider: "gen_ai.provider.name",
  requestModel: "gen_ai.request.model",
  responseModel: "gen_ai.response.model",
  responseId: "gen_ai.response.id",
  conversationId: "gen_ai.conversation.id",
  agentName: "gen_ai.agent.name",
  inputMessages: "gen_ai.input.messages",
  outputMessages: "gen_ai.output.messages",
  systemInstructions: "gen_ai.system_instructions",
  toolDefinitions: "gen_ai.tool.definitions",
  toolName: "gen_ai.tool.name",
  toolCallId: "gen_ai.tool.call.id",
  toolArguments: "gen_ai.tool.call.arguments",
  toolResult: "gen_ai.tool.call.result",
  /** Includes both cache counts. */
  inputTokens: "gen_ai.usage.input_tokens",
  outputTokens: "gen_ai.usage.output_tokens",
  cacheReadTokens: "gen_ai.usage.cache_read.input_tokens",
  cacheWriteTokens: "gen_ai.usage.cache_creation.input_tokens",
  errorType: "error.type",
} as const;

/**
 * The attribute that carries one field of a detail group: `("effect", "idempotencyKey")` gives
 * `headwater.effect.idempotency_key`. Strings, numbers and booleans travel as they are; the rest as JSON text.
 */
export function detailAttribute(group: string, field: string): string {
  return `headwater.${group}.${field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)}`;
}
