import type { Usage } from "@headwater/model";
import { plusKnown } from "../../common/numbers.ts";
import { type CallUsage, usageFrom } from "../../read/dialects/usage.ts";
import { type Event, isAction, isMetered } from "../../read/event.ts";
import type { Survey } from "../surveys.ts";
import { hasCost, isBilled } from "./price-calls.ts";
import { statedTotals } from "./transcript-totals.ts";

/** Wrappers repeat their children's tokens, so only model calls count. */
export class UsageSum {
  private inputTokens: number | null = null;
  private outputTokens: number | null = null;
  private cacheReadTokens: number | null = null;
  private cacheWriteTokens: number | null = null;
  private costUsd: number | null = null;
  private lacksCost = false;
  private stated?: UsageSum = undefined;

  add(event: Event): void {
    const { usage } = event;
    this.lacksCost ||= isBilled(event) && !hasCost(event);
    const totals = statedTotals(event);
    if (totals) {
      this.stated ??= new UsageSum();
      this.stated.count(totals);
      this.stated.costUsd = plusKnown(this.stated.costUsd, totals.costUsd);
    }
    if (!usage) return;
    if (isMetered(event) || isAction(event)) this.costUsd = plusKnown(this.costUsd, usage.costUsd);
    if (isMetered(event)) this.count(usage);
  }

  private count(usage: CallUsage): void {
    this.inputTokens = plusKnown(this.inputTokens, usage.inputTokens);
    this.outputTokens = plusKnown(this.outputTokens, usage.outputTokens);
    this.cacheReadTokens = plusKnown(this.cacheReadTokens, usage.cacheReadTokens);
    this.cacheWriteTokens = plusKnown(this.cacheWriteTokens, usage.cacheWriteTokens);
    if (usage.otherModels) for (const counts of Object.values(usage.otherModels)) this.count(usageFrom(counts));
  }

  /** What a transcript states for the whole run comes first, unless its calls show that it leaves some out. */
  total(): Usage {
    const calls = this.ofCalls();
    const stated = this.stated?.ofCalls();
    if (!stated) return calls;
    const beyond = (stated.inputTokens ?? calls.inputTokens ?? 0) - (calls.inputTokens ?? 0);
    if (beyond < 0) return calls;
    const costUsd = stated.costUsd ?? (beyond > 0 ? null : calls.costUsd);
    return { ...(stated.inputTokens === null ? calls : stated), costUsd };
  }

  /** The cost is null unless every model call has one, since a part must not pass for the whole. */
  private ofCalls(): Usage {
    const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd } = this;
    const cost = this.lacksCost || costUsd === null ? null : Number(costUsd.toPrecision(9));
    return { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd: cost };
  }
}

export function usageOf(events: Event[]): Usage {
  const sum = new UsageSum();
  for (const event of events) sum.add(event);
  return sum.total();
}

export const runUsage: Survey<UsageSum> = (events) => {
  const sum = new UsageSum();
  events.each((event) => sum.add(event), sum);
  return sum;
};
