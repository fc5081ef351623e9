// Asks a language model at the address that the operator gave, and nowhere else.
import { oneLine } from "@headwater/model";
import type { LanguageModel } from "ai";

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

  constructor(
    message: string,
    readonly fault: "endpoint" | "timeout" | "request" | "answer",
  ) {
    super(message);
  }
}

/** The endpoint works, and refuses this request: most often, as too long. */
const REFUSALS = [400, 413, 422];

export function completer(endpoint: Endpoint, signal?: AbortSignal): Complete {
  const { url, key, timeoutSeconds } = endpoint;
  return async ({ system, text }) => {
    const [{ generateText, RetryError }, model] = await Promise.all([import("ai"), modelAt(endpoint)]);
    const timeout = AbortSignal.timeout(1000 * timeoutSeconds);
    try {
      const abortSignal = AbortSignal.any([timeout, ...(signal ? [signal] : [])]);
      const { text: said, usage } = await generateText({ model, system, prompt: text.toWellFormed(), abortSignal });
      return { text: said, inputTokens: usage.inputTokens, outputTokens: usage.outputTokens };
    } catch (thrown) {
      if (timeout.aborted)
        throw new ModelError(`The judge at ${url} gave no answer in ${timeoutSeconds} s.`, "timeout");
      const { statusCode, message } = (RetryError.isInstance(thrown) ? thrown.lastError : thrown) as Error & {
        statusCode?: number;
      };
      const said = oneLine(key ? message.replaceAll(key, "…") : message, 300);
      const isRefusal = REFUSALS.includes(statusCode ?? 0);
      const hint = isRefusal ? " If the request was too long for the model, lower --judge-context-tokens." : "";
      throw new ModelError(
        `The judge at ${url} gave no answer${statusCode ? ` (status ${statusCode})` : ""}: ${said.replace(/\.?$/, ".")}${hint}`,
        isRefusal ? "request" : "endpoint",
      );
    }
  };
}

/** The library is loaded only now, since most commands and servers ask no model. */
async function modelAt({ url: baseURL, model, key, protocol }: Endpoint): Promise<LanguageModel> {
  // It would print them among the results.
  globalThis.AI_SDK_LOG_WARNINGS = false;
  const settings = {
    baseURL,
    fetch: (...[to, init]: Parameters<typeof fetch>) => fetch(to, { ...init, redirect: "error" }),
  };
  if (protocol === "anthropic") {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    // With none, it would send ANTHROPIC_API_KEY, which was not meant for this address.
    return createAnthropic({ ...settings, apiKey: key ?? "" })(model);
  }
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return createOpenAICompatible({ ...settings, name: "judge", apiKey: key })(model);
}
