import { readDecision, readOutcome, readUserPrompt } from "./coding-agent-logs.ts";
import type { Dialect } from "./dialect.ts";
import { amount, eventName, payload, text } from "./fields.ts";

/** Codex's log events. Its spans hold no content, and stay plumbing. */
export const codex: Dialect = (record) => {
  if (record.signal !== "log") return undefined;
  const { attributes } = record;
  switch (eventName(record, "codex.")) {
    case "user_prompt":
      return readUserPrompt(attributes);
    case "tool_decision":
      return readDecision(attributes, text(attributes.call_id));
    case "tool_result":
      return {
        kind: "tool",
        name: text(attributes.tool_name),
        callId: text(attributes.call_id),
        input: payload(attributes.arguments),
        output: payload(attributes.output),
        ...readOutcome(attributes),
      };
    case "sse_event": {
      // The end of a stream is logged twice, and once with its tokens.
      if (attributes.input_token_count === undefined) return undefined;
      const model = text(attributes.model);
      return {
        kind: "model",
        name: model && `chat ${model}`,
        model,
        usage: {
          inputTokens: amount(attributes.input_token_count),
          outputTokens: amount(attributes.output_token_count),
          cacheReadTokens: amount(attributes.cached_token_count),
        },
      };
    }
    default:
      return undefined;
  }
};
