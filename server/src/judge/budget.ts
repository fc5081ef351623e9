// Holds the judge, or experiments, to their tokens for the day. They are set aside before a request, and put right after it.
import { tokensIn } from "@headwater/analyzer";
import type { Database } from "@headwater/store";
import pLimit from "p-limit";
import { type Chat, type Complete, type Completion, ModelError } from "./model-client.ts";
import { CHARACTERS_A_TOKEN } from "./review.ts";

const DAY_MS = 86_400_000;
const ANSWER_TOKENS = 1000;

const SPENDERS = { judge: "The judge has", replay: "Experiments have" };

export class BudgetError extends Error {
  readonly status = 429;
}

export class Budget {
  readonly #inTurn = pLimit(1);

  constructor(
    private readonly spend: Database["judgeSpend"],
    private readonly purpose: keyof typeof SPENDERS,
    private readonly dailyTokens: number,
    private readonly onSpent?: (input: number, output: number) => void,
  ) {}

  usedToday(): Promise<number> {
    return this.spend.on(today(), this.purpose);
  }

  async check(tokens: number): Promise<void> {
    const used = await this.usedToday();
    if (used + tokens > this.dailyTokens)
      throw new BudgetError(
        `${SPENDERS[this.purpose]} used ${used} of today's ${this.dailyTokens} tokens (--${this.purpose}-daily-tokens), and this request may take ${tokens}.`,
      );
  }

  meter(complete: Complete): Complete {
    return (prompt) =>
      this.#metered(Math.ceil((prompt.system.length + prompt.text.length) / CHARACTERS_A_TOKEN), () =>
        complete(prompt),
      );
  }

  meterChat(chat: Chat): Chat {
    return (request, model) => this.#metered(tokensIn(request), () => chat(request, model));
  }

  async #metered<Answer extends Completion>(expected: number, ask: () => Promise<Answer>): Promise<Answer> {
    const day = today();
    const add = (tokens: number): Promise<void> => this.spend.add(day, this.purpose, tokens);
    await this.#inTurn(async () => {
      await this.check(expected + ANSWER_TOKENS);
      await add(expected + ANSWER_TOKENS);
    });
    const settle = (input: number, output: number): Promise<void> => {
      this.onSpent?.(input, output);
      return add(input + output - expected - ANSWER_TOKENS);
    };
    const answer = await ask().catch(async (error) => {
      // An answer that came too late is paid for all the same.
      await (error instanceof ModelError && error.fault === "timeout" ? settle(expected, ANSWER_TOKENS) : settle(0, 0));
      throw error;
    });
    const { text, inputTokens = expected, outputTokens = Math.ceil(text.length / CHARACTERS_A_TOKEN) } = answer;
    await settle(inputTokens, outputTokens);
    return answer;
  }
}

const today = (): number => Math.floor(Date.now() / DAY_MS);
