import type { HazardTrigger, RunStatus } from "@headwater/model";
import { canonicalJson } from "@headwater/model";
import { mayHaveTakenEffect } from "../../judge/lasting.ts";
import { isUnrecovered } from "../../judge/surface.ts";
import type { Run } from "../../link/run.ts";
import type { Event } from "../../read/event.ts";
import { boundariesOf } from "../horizon/boundaries.ts";
import type { Tally } from "./tally.ts";

export const HAZARD_WINDOW = 5;

const UNFINISHED = new Set<RunStatus>(["running", "waiting", "suspended", "blocked", "compensating"]);
const STOPPED = new Set<RunStatus>(["cancelled", "expired", "revoked"]);
const OUT_OF_BUDGET =
  /budget.{0,30}(?:exceeded|exhausted|spent|reached)|(?:over|out of|exceeded).{0,20}budget|max(?:imum)?[ _-]?(?:number of )?(?:turns|steps|iterations)|(?:recursion|turn|step|iteration|usage)[ _-]?limit/i;

export interface Lifetime {
  /** Up to and including the first unrecovered error, or else all that were seen. */
  stepsAtRisk: number;
  metError: boolean;
}

export function lifetimeOf({ events, steps }: Run, status: RunStatus): Lifetime {
  // An outcome is a verdict on the run, and no step of the agent's.
  const own = steps.filter(({ kind }) => kind !== "outcome");
  const isFault = (event: Event): boolean => isUnrecovered(event) && !OUT_OF_BUDGET.test(event.error ?? "");
  const first = own.findIndex(isFault);
  if (first < 0) {
    const crashed =
      status === "failed" && events.some((event) => !event.parent && !event.step && event.error && isFault(event));
    return { stepsAtRisk: own.length, metError: crashed };
  }
  // An unfinished run may yet recover, and a stop breaks off the step that was under way.
  const isOpen = UNFINISHED.has(status) || (STOPPED.has(status) && first === own.length - 1);
  return isOpen ? { stepsAtRisk: first, metError: false } : { stepsAtRisk: first + 1, metError: true };
}

/** For each trigger: whether the first error came within the window after one, and how many steps at risk did. */
export function exposureOf({ steps }: Run, { stepsAtRisk, metError }: Lifetime): Map<HazardTrigger, Tally> {
  const boundaries = boundariesOf(steps);
  const exposure = new Map<HazardTrigger, Tally>();
  const latest = new Map<HazardTrigger, number>();
  let goals: string | undefined;
  const atRisk = steps.filter(({ kind }) => kind !== "outcome").slice(0, stepsAtRisk);
  for (const [place, event] of atRisk.entries()) {
    for (const [trigger, at] of latest) {
      if (place - at > HAZARD_WINDOW) continue;
      const [, exposed] = exposure.get(trigger) ?? [0, 0];
      exposure.set(trigger, [Number(metError && place === stepsAtRisk - 1), exposed + 1]);
    }
    if (mayHaveTakenEffect(event)) latest.set("write", place);
    if (event.kind === "resume" || event.kind === "handoff") latest.set(event.kind, place);
    if (boundaries.get(event) === "compaction") latest.set("compaction", place);
    const contract = event.details?.intent?.contract;
    if (!contract) continue;
    const stated = canonicalJson(contract.goals);
    if (goals !== undefined && stated !== goals) latest.set("goal-change", place);
    goals = stated;
  }
  return exposure;
}
