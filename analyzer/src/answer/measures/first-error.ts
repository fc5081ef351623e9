import { canonicalJson, GEN_AI, type HazardTrigger, type RunStatus } from "@headwater/model";
import { count } from "../../common/collections.ts";
import { UndoableMap } from "../../common/undo.ts";
import { mayHaveTakenEffect } from "../../judge/lasting.ts";
import { isUnrecovered } from "../../judge/surface.ts";
import type { Run } from "../../link/run.ts";
import type { Survey } from "../../link/surveys.ts";
import { type Event, isError, isStep } from "../../read/event.ts";
import { boundaries } from "../horizon/boundaries.ts";
import type { Fraction } from "./fraction.ts";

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

/** An outcome is a verdict on the run, and no step of the agent's. */
const isOwnStep = (event: Event): boolean => isStep(event) && event.kind !== "outcome";

/** The SDKs give the status of an error to a run that was only marked as failed. An error's message may not be captured. */
const isCrash = ({ parent, step, error, span }: Event): boolean =>
  !parent && !step && (!!error || span.status.code === "error") && span.attributes[GEN_AI.errorType] !== "run_failed";

export function lifetimeOf(run: Run, status: RunStatus): Lifetime {
  const own = run.where(isOwnStep);
  const faults = run.where(isError).filter((event) => isUnrecovered(event) && !OUT_OF_BUDGET.test(event.error ?? ""));
  const fault = faults.find(isOwnStep);
  const first = fault ? (fault.step ?? 0) - 1 - count(run.ofKind("outcome"), ({ index }) => index < fault.index) : -1;
  if (first < 0) {
    const crashed = status === "failed" && faults.some(isCrash);
    return { stepsAtRisk: own.length, metError: crashed };
  }
  // An unfinished run may yet recover, and a stop breaks off the step that was under way.
  const isOpen = UNFINISHED.has(status) || (STOPPED.has(status) && first === own.length - 1);
  return isOpen ? { stepsAtRisk: first, metError: false } : { stepsAtRisk: first + 1, metError: true };
}

/** For each trigger: whether the first error came within the window after one, and how many steps at risk did. */
export function exposureOf(run: Run, { stepsAtRisk, metError }: Lifetime): Map<HazardTrigger, Fraction> {
  const last = stepsAtRisk - 1;
  const exposure = new Map<HazardTrigger, Fraction>();
  for (const [trigger, all] of run.survey(triggers)) {
    const places = all.filter((place) => place < last);
    const exposed = places.reduce(
      (sum, place, at) => sum + Math.min(HAZARD_WINDOW, (places[at + 1] ?? last) - place),
      0,
    );
    if (exposed > 0)
      exposure.set(trigger, [Number(metError && last - places[places.length - 1] <= HAZARD_WINDOW), exposed]);
  }
  return exposure;
}

/** The places of each trigger among the agent's own steps. */
const triggers: Survey<Map<HazardTrigger, number[]>> = (events, { survey }) => {
  const crossed = survey(boundaries);
  const places = new UndoableMap<HazardTrigger, number[]>();
  const now: { place: number; goals?: string } = { place: -1 };
  events.each((event) => {
    if (!isOwnStep(event)) return;
    const place = ++now.place;
    if (mayHaveTakenEffect(event)) places.append("write", place);
    if (event.kind === "resume" || event.kind === "handoff") places.append(event.kind, place);
    if (crossed.get(event) === "compaction") places.append("compaction", place);
    const contract = event.details?.intent?.contract;
    if (!contract) return;
    const stated = canonicalJson(contract.goals);
    if (now.goals !== undefined && stated !== now.goals) places.append("goal-change", place);
    now.goals = stated;
  }, now);
  return places;
};
