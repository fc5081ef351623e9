// Holds the judge to its tokens for the day. They are set aside before a request, and put right after it.
import type { Database } from "@headwater/store";
import pLimit from "p-limit";
import type { Metrics } from "../metrics.ts";
import { type Complete, ModelError } from "./model-client.ts";
import { CHARACTERS_A_TOKEN } from "./review.ts";

const DAY_MS = 86_400_000;
const ANSWER_TOKENS = 1000;

export class BudgetError extends Error {
  readonly status = 429;
}

export class Budget {
  readonly #inTurn = pLimit(1);

  constructor(
    private readonly spend: Database["judgeSpend"],
    private readonly dailyTokens: number,
    private readonly metrics: Metrics,
  ) {}

  async usedToday(): Promise<number> {
    return this.spend.on(today());
  }

  meter(complete: Complete): Complete {
    return async (prompt) => {
      const day = today();
      const expected = Math.ceil((prompt.system.length + prompt.text.length) / CHARACTERS_A_TOKEN);
      await this.#inTurn(() => this.#setAside(day, expected + ANSWER_TOKENS));
      const settle = (input: number, output: number): Promise<void> => {
        this.metrics.judgeTokens.inc({ kind: "input" }, input);
        this.metrics.judgeTokens.inc({ kind: "output" }, output);
        return this.spend.add(day, input + output - expected - ANSWER_TOKENS);
      };
      const completion = await complete(prompt).catch(async (error) => {
        // An answer that came too late is paid for all the same.
        await (error instanceof ModelError && error.fault === "timeout"
          ? settle(expected, ANSWER_TOKENS)
          : settle(0, 0));
        throw error;
      });
      const { text, inputTokens = expected, outputTokens = Math.ceil(text.length / CHARACTERS_A_TOKEN) } = completion;
      await settle(inputTokens, outputTokens);
      return completion;
    };
  }

  async #setAside(day: number, tokens: number): Promise<void> {
    const used = await this.spend.on(day);
    if (used + tokens > this.dailyTokens)
      throw new BudgetError(
        `The judge has used ${used} of today's ${this.dailyTokens} tokens (--judge-daily-tokens), and this request may take ${tokens}.`,
      );
    await this.spend.add(day, tokens);
  }
}

const today = (): number => Math.floor(Date.now() / DAY_MS);
