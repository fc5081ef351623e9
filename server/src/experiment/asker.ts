// Asks a model many times under a cap, and tells an answer from a mishap.
import { priceOf, type Replay, tokensIn } from "@headwater/analyzer";
import { type ChatReply, type ChatRequest, plural, type Spend } from "@headwater/model";
import pLimit, { type LimitFunction } from "p-limit";
import { type Chat, ModelError } from "../judge/model-client.ts";

export interface AskOptions {
  /** How many calls may be under way at once. */
  concurrency?: number;
  onProgress?(calls: number): void;
}

interface Terms extends AskOptions, Partial<Pick<Replay, "prices" | "isCutAsRecorded">> {
  maxCalls: number;
}

/**
 * An `error` says nothing of what the model would have done. A `withheld` answer was filtered or empty. A `skipped`
 * request was never sent.
 */
export type Mishap = "error" | "withheld" | "skipped";

/** What a cut answer shows counts, but not what it lacks. */
export type Asked = (ChatReply & { isCut: boolean }) | Mishap;

/** The client has already retried each. */
const FAILURES_IN_A_ROW = 4;

export class Asker {
  readonly spent: Spend = { calls: 0, inputTokens: 0, outputTokens: 0, usd: 0 };
  /** Why no more is asked. */
  stopped: string | null = null;
  lastError: Error | undefined;
  #failures = 0;
  readonly #inTurn: LimitFunction;

  constructor(
    private readonly chat: Chat,
    private readonly terms: Terms,
  ) {
    this.#inTurn = pLimit(terms.concurrency ?? 4);
  }

  ask(request: ChatRequest, model: string): Promise<Asked> {
    return this.#inTurn(async () => {
      const { spent, terms } = this;
      if (spent.calls >= terms.maxCalls)
        this.stopped ??= `It reached its limit of ${plural(terms.maxCalls, "model call")}.`;
      if (this.stopped) return "skipped";
      spent.calls++;
      terms.onProgress?.(spent.calls);
      const answer = await this.chat(request, model).catch((error: Error) => this.#note(error));
      if (!answer) return "error";
      this.#failures = 0;
      const { text, calls, finish, inputTokens = tokensIn(request), outputTokens = tokensIn([text, calls]) } = answer;
      const usd = priceOf(terms.prices ?? [], model, inputTokens, outputTokens);
      spent.inputTokens += inputTokens;
      spent.outputTokens += outputTokens;
      spent.usd = usd === null || spent.usd === null ? null : spent.usd + usd;
      if (finish === "filtered" || (text.trim() === "" && calls.length === 0)) return "withheld";
      return { text, calls, isCut: finish === "cut" && !terms.isCutAsRecorded };
    });
  }

  /** For when not one answer could be counted. */
  get failure(): Error {
    return (
      this.lastError ??
      new ModelError(
        "Every answer of the model was empty, filtered, cut short, or beyond the check or the recording.",
        "answer",
      )
    );
  }

  /** A refusal of one request says nothing of the others. Any error but the model's, such as a spent budget, ends all. */
  #note(error: Error): undefined {
    this.lastError = error;
    const isOfEndpoint = error instanceof ModelError && (error.fault === "endpoint" || error.fault === "timeout");
    if (!(error instanceof ModelError) || (isOfEndpoint && ++this.#failures >= FAILURES_IN_A_ROW))
      this.stopped ??= error.message;
  }
}
