// Asks a language model at the address that the operator gave, and nowhere else.
import { type ChatReply, type ChatRequest, oneLine } from "@headwater/model";
import type { GenerateTextResult, LanguageModel, ToolSet } from "ai";
import type { Dispatcher } from "undici";
import { type LibraryRequest, toLibrary } from "./chat-request.ts";

export const PROTOCOLS = ["openai", "anthropic"] as const;

export interface Endpoint {
  /** The base of its routes, such as https://api.openai.com/v1. */
  url: string;
  model: string;
  key?: string;
  protocol: (typeof PROTOCOLS)[number];
  timeoutSeconds: number;
}

interface Prompt {
  system: string;
  text: string;
}

export interface Completion {
  text: string;
  inputTokens?: number;
  outputTokens?: number;
}

export type Complete = (prompt: Prompt) => Promise<Completion>;

/** The model gave no answer that can be used. `fault` says whether other runs would fare any better. */
export class ModelError extends Error {
  override name = "ModelError";
  readonly status = 502;

  /** What the endpoint `said` may quote the trace, so a log gets only the `summary`. */
  constructor(
    readonly summary: string,
    readonly fault: "endpoint" | "timeout" | "request" | "answer",
    said = "",
  ) {
    super(said ? `${summary} It said: ${oneLine(said, 300)}` : summary);
  }
}

/** The endpoint works, and refuses this request: most often, as too long. */
const REFUSALS = [400, 413, 422];

export function completer(endpoint: Endpoint, signal?: AbortSignal): Complete {
  const voice = {
    name: "The judge",
    ifRefused: " If the request was too long for the model, lower --judge-context-tokens.",
  };
  return async ({ system, text }) => {
    const { text: said, usage } = await generate(endpoint, { system, prompt: text.toWellFormed() }, voice, signal);
    return { text: said, inputTokens: usage.inputTokens, outputTokens: usage.outputTokens };
  };
}

type ChatAnswer = ChatReply & Completion & { finish: "done" | "cut" | "filtered" };

/** By default, it asks the endpoint's own model. */
export type Chat = (request: ChatRequest, model?: string) => Promise<ChatAnswer>;

/** The tools are only described to the model. None has code, so none can be run. */
export function chatter(endpoint: Endpoint, signal?: AbortSignal): Chat {
  return async (request, model = endpoint.model) => {
    const { options, callOf } = await toLibrary(request, endpoint.protocol);
    const voice = { name: "The model", ifRefused: "" };
    const { text, toolCalls, finishReason, usage } = await generate({ ...endpoint, model }, options, voice, signal);
    if (finishReason === "error") throw new ModelError(`The model at ${endpoint.url} broke off its answer.`, "answer");
    return {
      text,
      calls: toolCalls.map(callOf),
      finish: finishReason === "length" ? "cut" : finishReason === "content-filter" ? "filtered" : "done",
      inputTokens: usage.inputTokens,
      outputTokens: usage.outputTokens,
    };
  };
}

async function generate(
  endpoint: Endpoint,
  options: LibraryRequest,
  { name, ifRefused }: { name: string; ifRefused: string },
  signal?: AbortSignal,
): Promise<GenerateTextResult<ToolSet, never>> {
  const { url, key, timeoutSeconds } = endpoint;
  const [{ generateText, RetryError }, model] = await Promise.all([import("ai"), modelAt(endpoint)]);
  const timeout = AbortSignal.timeout(1000 * timeoutSeconds);
  try {
    const abortSignal = AbortSignal.any([timeout, ...(signal ? [signal] : [])]);
    return await generateText({ ...options, model, abortSignal });
  } catch (thrown) {
    if (timeout.aborted) throw new ModelError(`${name} at ${url} gave no answer in ${timeoutSeconds} s.`, "timeout");
    const { statusCode, message } = (RetryError.isInstance(thrown) ? thrown.lastError : thrown) as Error & {
      statusCode?: number;
    };
    const said = key ? message.replaceAll(key, "…") : message;
    if (statusCode === undefined)
      throw new ModelError(`${name} at ${url} cannot be used (${oneLine(said, 100)}).`, "endpoint");
    const isRefusal = REFUSALS.includes(statusCode);
    const summary = `${name} at ${url} gave no answer (status ${statusCode}).${isRefusal ? ifRefused : ""}`;
    throw new ModelError(summary, isRefusal ? "request" : "endpoint", said);
  }
}

let dispatcher: Dispatcher | undefined;

/** The library is loaded only now, since most commands and servers ask no model. */
async function modelAt({ url: baseURL, model, key, protocol }: Endpoint): Promise<LanguageModel> {
  // It would print them among the results.
  globalThis.AI_SDK_LOG_WARNINGS = false;
  const undici = await import("undici");
  // Node's own `fetch` gives up after five minutes, which a model on a small machine may need.
  dispatcher ??= new undici.Agent({ headersTimeout: 0, bodyTimeout: 0 });
  const send = (to: string, init: object) => undici.fetch(to, { ...init, dispatcher, redirect: "error" });
  const settings = { baseURL, fetch: send as unknown as typeof fetch };
  if (protocol === "anthropic") {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    // With none, it would send ANTHROPIC_API_KEY, which was not meant for this address.
    return createAnthropic({ ...settings, apiKey: key ?? "" })(model);
  }
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  // OpenAI's reasoning models refuse the older name, and many other endpoints know no other.
  const transformRequestBody = ({ max_tokens, ...body }: Record<string, unknown>) => ({
    ...body,
    [new URL(baseURL).hostname === "api.openai.com" ? "max_completion_tokens" : "max_tokens"]: max_tokens,
  });
  return createOpenAICompatible({ ...settings, name: "judge", apiKey: key, transformRequestBody })(model);
}
