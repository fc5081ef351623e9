// A run's tokens and cost, by model or tool and by time. The lines add up to the run's own totals.
import type { Spending } from "@headwater/model";
import { plusKnown, sumKnown } from "../../common/numbers.ts";
import { UndoableMap } from "../../common/undo.ts";
import { consultedBy } from "../../link/cost/list-price.ts";
import { hasCost, isBilled } from "../../link/cost/price-calls.ts";
import { runUsage } from "../../link/cost/usage.ts";
import type { Run } from "../../link/run.ts";
import type { Survey } from "../../link/surveys.ts";
import type { CallUsage } from "../../read/dialects/usage.ts";
import { type Event, hasRealTime, isAction, isMetered } from "../../read/event.ts";

const MINUTE = 60_000_000_000n;
/** A long run's lines are stored again whenever it grows, so its later calls share a line for each minute, then each hour. */
const slotAfter = (lines: number): bigint => (lines < 500 ? 1n : lines < 1500 ? MINUTE : 60n * MINUTE);

const NOTHING: Spending = {
  ...{ model: "", tool: "", at: "0", inputTokens: null, outputTokens: null, costUsd: null },
  ...{ unpricedCalls: 0, unpricedTokens: 0, uncountedCalls: 0 },
};

export function spendingOf(run: Run): Spending[] {
  const calls = [...run.survey(ofCalls).values()];
  const total = run.survey(runUsage).total();
  const sum = (name: "inputTokens" | "outputTokens" | "costUsd"): number | null =>
    sumKnown(calls.map((line) => line[name]));
  const beyond = (name: "inputTokens" | "outputTokens"): number | null =>
    total[name] === null || total[name] === sum(name) ? null : total[name] - (sum(name) ?? 0);
  // What follows is for a transcript that states totals which its calls do not add up to.
  const tokens = { inputTokens: beyond("inputTokens"), outputTokens: beyond("outputTokens") };
  const hasMoreTokens = tokens.inputTokens !== null || tokens.outputTokens !== null;
  const [stated, priced] = [total.costUsd, sum("costUsd") ?? 0];
  const differs = stated !== null && Math.abs(stated - priced) > 1e-8 * stated;
  const lines = calls.map((line) => ({
    ...line,
    ...(hasMoreTokens && { uncountedCalls: 0 }),
    ...(stated !== null && { unpricedCalls: 0, unpricedTokens: 0 }),
    ...(differs && stated < priced && { costUsd: line.costUsd && (line.costUsd * stated) / priced }),
  }));
  const costUsd = stated !== null && (sum("costUsd") === null || (differs && stated > priced)) ? stated - priced : null;
  if (!hasMoreTokens && costUsd === null) return lines;
  // Tokens that no call accounts for may be those of any model.
  const models = new Set(calls.map(({ model }) => model));
  const model = models.size === 1 && !(hasMoreTokens && sum("inputTokens") !== null) ? [...models][0] : "";
  return [...lines, { ...NOTHING, ...tokens, model, costUsd, unpricedTokens: stated === null ? tokensIn(tokens) : 0 }];
}

const ofCalls: Survey<Map<string, Spending>> = (events) => {
  const lines = new UndoableMap<string, Spending>();
  events.each((event) => {
    for (const line of linesOf(event)) {
      const key = `${BigInt(line.at) / slotAfter(lines.size)} ${line.tool}\n${line.model}`;
      const before = lines.get(key);
      lines.set(key, before ? added(before, line) : line);
    }
  });
  return lines;
};

function linesOf(event: Event): Spending[] {
  if (!isBilled(event) && !(hasCost(event) && (isMetered(event) || isAction(event)))) return [];
  const at = hasRealTime(event) ? `${event.start}` : "0";
  const { model = "", usage = {} } = event;
  const costUsd = usage.costUsd ?? null;
  if (!isMetered(event)) return [{ ...NOTHING, tool: event.name, at, costUsd }];
  const lineOf = (model: string, { inputTokens, outputTokens }: CallUsage, usd: number | null): Spending => ({
    ...NOTHING,
    model,
    at,
    inputTokens: inputTokens ?? null,
    outputTokens: outputTokens ?? null,
    costUsd: usd,
    unpricedCalls: Number(costUsd === null),
    unpricedTokens: costUsd === null ? tokensIn({ inputTokens, outputTokens }) : 0,
    uncountedCalls: Number(inputTokens == null && outputTokens == null),
  });
  const others = consultedBy(event);
  const rest = others.reduce((left, { usd }) => left - (usd ?? Infinity), costUsd ?? -1);
  if (rest >= 0)
    return [lineOf(model, usage, rest), ...others.map((one) => lineOf(one.model, one.usage, one.usd ?? null))];
  // Nothing tells which part of the call's cost is whose.
  const unsplit = costUsd === null ? [] : [{ ...NOTHING, at, costUsd }];
  return [lineOf(model, usage, null), ...others.map((one) => lineOf(one.model, one.usage, null)), ...unsplit];
}

function tokensIn(counts: { inputTokens?: number | null; outputTokens?: number | null }): number {
  return (counts.inputTokens ?? 0) + (counts.outputTokens ?? 0);
}

function added(a: Spending, b: Spending): Spending {
  return {
    ...a,
    inputTokens: plusKnown(a.inputTokens, b.inputTokens),
    outputTokens: plusKnown(a.outputTokens, b.outputTokens),
    costUsd: plusKnown(a.costUsd, b.costUsd),
    unpricedCalls: a.unpricedCalls + b.unpricedCalls,
    unpricedTokens: a.unpricedTokens + b.unpricedTokens,
    uncountedCalls: a.uncountedCalls + b.uncountedCalls,
  };
}
