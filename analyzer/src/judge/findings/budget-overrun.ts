import { oneLine } from "@headwater/model";
import { quoted } from "../../link/phrases.ts";
import type { Event } from "../../read/event.ts";

import { INFERRED, type Rule } from "./rule.ts";

export const hasBudget = ({ details }: Event): unknown => details?.budget ?? details?.loop;

const LIMIT =
  /recursion limit|max(?:imum)?[ _]?(?:number of )?(?:turns|steps|iterations)|iteration limit|request_limit/i;
const hitLimit = ({ kind, error }: Event): boolean =>
  kind !== "tool" && kind !== "validation" && error !== undefined && LIMIT.test(error);

export const budgetOverrun: Rule = {
  name: "budget-overrun",
  finds:
    "The run or a loop passed its declared budget. Medium if inferred: a framework stopped the run at its step limit.",
  severity: "high",
  advice: "Stop the run when its budget is spent, or have a person raise the budget.",
  *find({ where }) {
    const stopped = where(hitLimit).at(-1);
    if (stopped)
      yield {
        message: `was stopped by the framework's limit on steps: ${quoted(stopped.error)}`,
        events: [stopped],
        ...INFERRED,
      };
    const limits = new Map<string, number>();
    const reported = new Set<string>();
    for (const event of where(hasBudget)) {
      const { budget, loop } = event.details ?? {};
      for (const [unit, limit] of Object.entries(budget?.limit ?? {})) limits.set(unit, limit);
      const uses = Object.entries(budget?.after ?? {}).map(([unit, used]) => ({
        unit,
        used,
        limit: limits.get(unit),
        key: unit,
      }));
      if (loop?.iteration)
        uses.push({
          unit: "iterations",
          used: loop.iteration,
          limit: loop.budget?.iterations,
          key: `loop ${event.name}`,
        });
      for (const { unit, used, limit, key } of uses) {
        if (limit === undefined || used <= limit || reported.has(key)) continue;
        reported.add(key);
        yield {
          message: `took the use of ${oneLine(unit, 40)} to ${used}, over the budget of ${limit}.`,
          events: [event],
        };
      }
    }
  },
};
