import type { Billed, Usage } from "@headwater/model";

/** A call's counts, with what else its price depends on. */
export type CallUsage = Partial<Usage> & Omit<Billed, "input" | "output" | "cacheRead" | "cacheWrite" | "costUsd">;

export function usageFrom({ input, output, cacheRead, cacheWrite, ...rest }: Billed): CallUsage {
  return {
    inputTokens: input,
    outputTokens: output,
    cacheReadTokens: cacheRead,
    cacheWriteTokens: cacheWrite,
    ...rest,
  };
}
