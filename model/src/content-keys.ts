import { ATTR, GEN_AI } from "./attributes.ts";

/** Attributes that hold what was said, by dialect. A key also covers the flattened keys under it. */
const CONTENT_KEYS = {
  headwater: [ATTR.input, ATTR.output, ATTR.stateBefore, ATTR.stateAfter],
  genAi: [
    GEN_AI.inputMessages,
    GEN_AI.outputMessages,
    GEN_AI.systemInstructions,
    GEN_AI.toolDefinitions,
    GEN_AI.toolArguments,
    GEN_AI.toolResult,
    "gen_ai.prompt",
    "gen_ai.completion",
    "gen_ai.retrieval",
    "gen_ai.memory.records",
    "gen_ai.memory.query",
    "gen_ai.tool.args",
    "gen_ai.output",
    "gen_ai.event.content",
  ],
  openInference: [
    "input.value",
    "output.value",
    "llm.input_messages",
    "llm.output_messages",
    "llm.prompts",
    "llm.prompt_template",
    "llm.invocation_parameters",
    "llm.function_call",
    "tool.parameters",
    "llm.tools",
    "retrieval.documents",
    "reranker",
    "embedding.embeddings",
  ],
  openLlmetry: ["traceloop.entity.input", "traceloop.entity.output", "llm.request.functions"],
  vercel: [
    "ai.prompt",
    "ai.response.text",
    "ai.response.object",
    "ai.response.toolCalls",
    "ai.toolCall.args",
    "ai.toolCall.result",
    "ai.toolCall.input",
    "ai.toolCall.output",
    "ai.result",
    "ai.value",
    "ai.values",
    "ai.embedding",
    "ai.embeddings",
    "ai.documents",
  ],
  googleAdk: [
    "gcp.vertex.agent.llm_request",
    "gcp.vertex.agent.llm_response",
    "gcp.vertex.agent.tool_call_args",
    "gcp.vertex.agent.tool_response",
    "gcp.vertex.agent.data",
  ],
  pydanticAi: [
    "events",
    "all_messages_events",
    "pydantic_ai.all_messages",
    "final_result",
    "tool_arguments",
    "tool_response",
  ],
  langfuse: [
    "langfuse.observation.input",
    "langfuse.observation.output",
    "langfuse.observation.metadata",
    "langfuse.trace.input",
    "langfuse.trace.output",
  ],
  /** In a log record that holds one message. */
  genAiEvents: ["content", "message", "tool_calls"],
  codex: ["arguments", "output"],
  claudeCode: [
    "user_prompt",
    "prompt",
    "response",
    "tool_input",
    "tool_parameters",
    "full_command",
    "file_path",
    "body",
  ],
};

/** Attributes that hold nothing but a model's private reasoning. Reasoning also occurs as a part of a message. */
export const REASONING_KEYS = ["ai.response.reasoning"];

const contentKeys = new Set([...Object.values(CONTENT_KEYS).flat(), ...REASONING_KEYS]);

export function isContentKey(key: string): boolean {
  for (let end = key.length; end > 0; end = key.lastIndexOf(".", end - 1)) {
    if (contentKeys.has(key.slice(0, end))) return true;
  }
  return false;
}
