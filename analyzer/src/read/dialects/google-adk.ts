import { GEN_AI, type Json } from "@headwater/model";
import type { Dialect } from "./dialect.ts";
import { lazyPrompt } from "./exchange.ts";
import { object, payload, text } from "./fields.ts";
import { readReply } from "./messages.ts";

/** Early versions state what a span is only in its name. */
const NAMED = /^(agent_run|tool_call) \[(.+)\]$/;

/** Google's Agent Development Kit. */
export const googleAdk: Dialect = ({ name, attributes }) => {
  // It writes `{}` where it has nothing to say, or content is turned off.
  const field = (key: string): Json | undefined => {
    const value = attributes[`gcp.vertex.agent.${key}`];
    return value === "{}" || value === "N/A" ? undefined : value;
  };
  const [, operation, subject] = NAMED.exec(name) ?? [];
  if (operation === "agent_run") return { kind: "agent", name: subject, actor: subject };
  // One more span sums up the calls that ran side by side.
  if (name.startsWith("execute_tool (merged")) return { kind: "other", name };

  const args = attributes["gcp.vertex.agent.tool_call_args"];
  if (operation === "tool_call" || (args !== undefined && !name.startsWith("tool_response"))) {
    return {
      kind: "tool",
      name: subject ?? text(attributes[GEN_AI.toolName]),
      input: payload(field("tool_call_args")),
      output: payload(field("tool_response")),
    };
  }
  if (name !== "call_llm" || !field("invocation_id")) return undefined;
  const response = object(field("llm_response"));
  const refusal = text(response.error_message ?? response.error_code);
  return {
    kind: "model",
    prompt: lazyPrompt(field("llm_request")),
    reply: readReply(response.content),
    status: refusal ? "error" : undefined,
    error: refusal,
  };
};
