// Turns what a model function takes and gives (text, or OpenAI, Anthropic or GenAI messages) into GenAI messages.
import type { Usage } from "../call-options.ts";
import { toContent } from "../content.ts";

type Loose = Record<string, unknown>;

interface Message {
  role: unknown;
  name?: unknown;
  parts: unknown[];
  finish_reason?: string;
}

const fieldsOf = (value: unknown): Loose => (typeof value === "object" && value !== null ? (value as Loose) : {});
const listOf = (value: unknown): unknown[] =>
  value === undefined || value === null ? [] : Array.isArray(value) ? value : [value];
const count = (value: unknown): number | undefined => (typeof value === "number" ? value : undefined);

interface Request {
  system?: unknown[];
  messages?: Message[];
  tools?: unknown;
  /** As attributes. A replay samples as the call did. */
  sampling?: Record<string, number>;
}

export function readRequest(request: unknown): Request {
  if (request === undefined) return {};
  const { messages = request, system, tools, temperature, top_p, max_tokens } = fieldsOf(request);
  // In anything but a request, a temperature is the user's own data.
  const given = messages === request ? {} : { temperature, top_p, max_tokens };
  const settings = Object.entries(given).filter(([, value]) => Number.isFinite(value));
  return {
    system: system ? listOf(system).map(toPart) : undefined,
    messages: listOf(messages).map((message) => toMessage(message, "user")),
    tools,
    sampling: Object.fromEntries(settings.map(([name, value]) => [`gen_ai.request.${name}`, value as number])),
  };
}

const FINISH_REASONS: Record<string, string> = {
  length: "length",
  max_tokens: "length",
  content_filter: "content_filter",
};

export function readReply(reply: unknown): Message[] {
  return listOf(fieldsOf(reply).choices ?? reply).map((choice) => {
    const { message = choice, finish_reason, stop_reason } = fieldsOf(choice);
    const read = toMessage(message, "assistant");
    const callsTool = read.parts.some((part) => fieldsOf(part).type === "tool_call");
    return {
      ...read,
      finish_reason: FINISH_REASONS[`${finish_reason ?? stop_reason}`] ?? (callsTool ? "tool_call" : "stop"),
    };
  });
}

export function readUsage(result: unknown): Usage {
  const usage = fieldsOf(fieldsOf(result).usage);
  const cacheReadTokens = count(usage.cache_read_input_tokens);
  const cacheWriteTokens = count(usage.cache_creation_input_tokens);
  const uncached = count(usage.input_tokens);
  return {
    // Anthropic leaves the cache out of its input count.
    inputTokens:
      uncached === undefined
        ? count(usage.prompt_tokens ?? usage.inputTokens)
        : uncached + (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0),
    outputTokens: count(usage.output_tokens ?? usage.completion_tokens ?? usage.outputTokens),
    cacheReadTokens:
      cacheReadTokens ?? count(fieldsOf(usage.prompt_tokens_details ?? usage.input_tokens_details).cached_tokens),
    cacheWriteTokens,
  };
}

function toMessage(message: unknown, defaultRole: string): Message {
  const { role = defaultRole, name, parts, content, tool_calls, tool_call_id } = fieldsOf(message);
  if (Array.isArray(parts)) return { role, name, parts };
  if (tool_call_id) return { role, parts: [{ type: "tool_call_response", id: tool_call_id, response: content }] };
  // A shape that we do not know is kept whole.
  if (content === undefined && tool_calls === undefined) return { role, parts: [toText(message)] };
  return { role, name, parts: [...listOf(content).map(toPart), ...listOf(tool_calls).map(toCall)] };
}

function toPart(part: unknown): unknown {
  const { type, text, id, name, input, tool_use_id, content } = fieldsOf(part);
  if (type === "text") return toText(text ?? content);
  if (type === "tool_use") return { type: "tool_call", id, name, arguments: input };
  if (type === "tool_result") return { type: "tool_call_response", id: tool_use_id, response: content };
  return type === undefined ? toText(part) : part;
}

function toText(value: unknown): Loose {
  return { type: "text", content: typeof value === "string" ? value : toContent(value).text };
}

function toCall(call: unknown): Loose {
  const { id, function: asked = call } = fieldsOf(call);
  const { name, arguments: args } = fieldsOf(asked);
  return { type: "tool_call", id, name, arguments: args };
}
