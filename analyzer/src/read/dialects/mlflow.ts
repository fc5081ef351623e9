import { type EventKind, fieldsOf, type Json, readUsage, responseUsage } from "@headwater/model";
import type { Dialect } from "./dialect.ts";
import { lazyPrompt, readExchange } from "./exchange.ts";
import { amount, encoded, object, text } from "./fields.ts";
import { readPrompt, readReply } from "./messages.ts";
import { usageFrom } from "./usage.ts";

const KINDS = new Map<unknown, EventKind>([
  ["LLM", "model"],
  ["CHAT_MODEL", "model"],
  ["EMBEDDING", "model"],
  ["TOOL", "tool"],
  ["RETRIEVER", "tool"],
  ["RERANKER", "tool"],
  ["AGENT", "agent"],
]);

/** MLflow writes every attribute as JSON, and passes on a provider's request and response as they are. */
export const mlflow: Dialect = ({ name, attributes }, known) => {
  if ((attributes["mlflow.spanType"] ?? attributes["mlflow.traceRequestId"]) === undefined) return undefined;
  const field = (key: string): Json | undefined => encoded(attributes[key]) ?? undefined;
  const type = field("mlflow.spanType");
  const kind = known.kind ?? KINDS.get(type);
  const [inputs, outputs] = ["mlflow.spanInputs", "mlflow.spanOutputs"].map((key) =>
    attributes[key] === "null" ? undefined : attributes[key],
  );
  if (kind !== "model") {
    // A span that is named after a method, such as `Runner.run`, names no agent.
    const actor = kind === "agent" && !name.includes(".") ? name : undefined;
    return { kind, actor, callId: text(field("tool_call_id")), ...readExchange(kind, inputs, outputs) };
  }

  const embeds = type === "EMBEDDING" || undefined;
  const response = encoded(outputs);
  const given = responseUsage(response);
  const billed = given.input === undefined ? readUsage(field("mlflow.chat.tokenUsage") ?? field("usage")) : given;
  // LangChain's response names no model at its top.
  const settings = fieldsOf(field("invocation_params"));
  return {
    kind,
    embeds,
    prompt: embeds || !lazyPrompt(inputs) ? undefined : () => readPrompt(encoded(inputs)),
    reply: embeds ? undefined : readReply(response),
    model: text(
      field("mlflow.llm.model") ?? fieldsOf(response).model ?? field("model") ?? settings.model ?? settings.model_name,
    ),
    provider: text(field("mlflow.llm.provider")),
    toolDefinitions: attributes["mlflow.chat.tools"],
    usage: {
      ...usageFrom(billed),
      costUsd: billed.costUsd ?? amount(object(attributes["mlflow.llm.cost"]).total_cost),
    },
  };
};
