import { type EventKind, isObject, type Json, type JsonObject } from "@headwater/model";
import type { Dialect, Reading } from "./dialect.ts";
import { lazyPrompt, readExchange } from "./exchange.ts";
import { amount, flattened, object, text } from "./fields.ts";
import { type Message, readMessages, readReply } from "./messages.ts";

const KINDS = new Map<unknown, EventKind>([
  ["LLM", "model"],
  ["EMBEDDING", "model"],
  ["TOOL", "tool"],
  ["RETRIEVER", "tool"],
  ["RERANKER", "tool"],
  ["AGENT", "agent"],
]);

export const openInference: Dialect = ({ attributes, dropped }, known) => {
  const stated = text(attributes["openinference.span.kind"])?.toUpperCase();
  if (!stated) return undefined;
  const kind = known.kind ?? KINDS.get(stated);
  if (stated === "EMBEDDING") {
    return { kind, embeds: true, ...readUsage(attributes), model: text(attributes["embedding.model_name"]) };
  }
  const exchange = readExchange(kind, attributes["input.value"], attributes["output.value"]);
  if (kind === "tool") {
    const documents = flattened(attributes, "retrieval.documents");
    return {
      kind,
      ...exchange,
      name: text(attributes["tool.name"]),
      callId: text(attributes["tool.id"] ?? attributes["tool_call.id"]),
      output: documents.length > 0 ? documents : exchange.output,
    };
  }
  if (kind !== "model" && kind !== "agent") return exchange;

  const actor = text(attributes["agent.name"] ?? (kind === "agent" ? attributes["graph.node.id"] : undefined));
  // On an agent, the LangChain instrumentation lists only the first message of the whole history.
  const listed = kind === "model" && Object.keys(attributes).some((key) => key.startsWith("llm.input_messages."));
  const prompt = listed ? () => readSent(attributes, exchange.prompt) : lazyPrompt(attributes["llm.prompts"]);
  const answers = flattened(attributes, "llm.output_messages").map(toMessage);
  const reply = readReply(answers);
  return {
    kind,
    actor,
    ...exchange,
    ...readUsage(attributes),
    // A long list overruns the sender's limit on attributes, while the raw request is one attribute.
    prompt: dropped > 0 && exchange.prompt?.().length ? exchange.prompt : (prompt ?? exchange.prompt),
    reply: reply && !tellsMoreOfTools(exchange.reply ? [exchange.reply] : [], [reply]) ? reply : exchange.reply,
    turns: nonEmpty(answers),
    toolDefinitions: nonEmpty(flattened(attributes, "llm.tools").map((tool) => object(tool["tool.json_schema"]))),
  };
};

const MARKS_FAILURE = /"(?:is_error|isError)": ?true|"status": ?"(?:error|failed)"/;

/**
 * The flattened messages have no place for a result's failure. Some instrumentations list only the last result of a
 * message, as the user's words, or only those calls that are in OpenAI's own shape. The raw request has all.
 */
function readSent(attributes: JsonObject, raw: Reading["prompt"]): Message[] {
  const flat = flattened(attributes, "llm.input_messages");
  const listed = readMessages(flat.map(toMessage));
  const isWhole = countOf(listed, "calls") === countOf(listed, "results") && !flat.some(isResultAsUser);
  if (isWhole && !MARKS_FAILURE.test(text(attributes["input.value"]) ?? "")) return listed;
  const whole = raw?.() ?? [];
  if (tellsMoreOfTools(whole, listed) || (flat.some(isResultAsUser) && countOf(whole, "results") > 0)) {
    const hasSystem = whole.some(({ role }) => role === "system");
    return hasSystem ? whole : [...listed.filter(({ role }) => role === "system"), ...whole];
  }
  const failed = new Set(whole.flatMap(({ results }) => results).map(({ id, failed }) => failed && id));
  for (const { results } of listed)
    for (const result of results) result.failed ||= result.id !== undefined && failed.has(result.id);
  return listed;
}

function tellsMoreOfTools(raw: Message[], listed: Message[]): boolean {
  const [calls, results] = (["calls", "results"] as const).map((what) => countOf(raw, what) - countOf(listed, what));
  return calls >= 0 && results >= 0 && calls + results > 0;
}

function countOf(messages: Message[], what: "calls" | "results"): number {
  return messages.reduce((count, message) => count + message[what].length, 0);
}

function isResultAsUser(flat: JsonObject): boolean {
  return flat["message.role"] === "user" && flat["message.tool_call_id"] !== undefined;
}

function readUsage(attributes: JsonObject): Reading {
  const tokens = (name: string): number | undefined => amount(attributes[`llm.token_count.${name}`]);
  return {
    model: text(attributes["llm.response.model_name"] ?? attributes["llm.model_name"]),
    provider: text(attributes["llm.provider"] ?? attributes["llm.system"]),
    finishReason: text(attributes["llm.finish_reason"]),
    usage: {
      inputTokens: tokens("prompt"),
      outputTokens: tokens("completion"),
      cacheReadTokens: tokens("prompt_details.cache_read"),
      cacheWriteTokens: tokens("prompt_details.cache_write"),
      costUsd: amount(attributes["llm.cost.total"]),
    },
  };
}

function toMessage(flat: JsonObject): Json {
  const contents = flattened(flat, "message.contents");
  const calls = [...flattened(flat, "message.tool_calls"), ...contents].filter((call) => call[CALL_NAME]);
  const older = flat["message.function_call_name"];
  // The OpenAI Agents instrumentation gives a text twice: whole, and in parts.
  const parts = contents.map((part) => text(part["message_content.text"])).filter(Boolean);
  const isRepeated = parts.length > 0 && ["", "\n"].some((glue) => parts.join(glue) === flat["message.content"]);
  return {
    role: isResultAsUser(flat) ? "tool" : (flat["message.role"] ?? null),
    name: flat["message.name"] ?? null,
    tool_call_id: flat["message.tool_call_id"] ?? null,
    content: [
      isRepeated ? null : (flat["message.content"] ?? null),
      ...flattened(flat, "message.content").map((piece) => piece[""]),
      ...contents.map((part) => ({ type: part["message_content.type"], text: part["message_content.text"] })),
    ].filter((part) => part !== null && !(isObject(part) && part.type === "tool_use")),
    tool_calls: older
      ? [{ name: older, arguments: flat["message.function_call_arguments_json"] }]
      : calls.map((call) => ({
          id: call["tool_call.id"],
          name: call[CALL_NAME],
          arguments: call["tool_call.function.arguments"],
        })),
  };
}

const CALL_NAME = "tool_call.function.name";

function nonEmpty(items: Json[]): Json[] | undefined {
  return items.length > 0 ? items : undefined;
}
