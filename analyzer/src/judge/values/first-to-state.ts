import type { Run } from "../../link/run.ts";
import { onlyPastes } from "../../link/values/pasted.ts";
import type { Use } from "../../link/values/use.ts";
import type { Event } from "../../read/event.ts";

const LOOK_BACK = 50;

/** A wrong value is blamed where the agent first stated it after `since`, which may be before `action` ran on it. */
export function firstToState({ steps, uses }: Run, wrong: Use, since: Event, action: Event): Event {
  const { value } = wrong;
  const between = steps.slice(Math.max(since.step ?? 0, (action.step ?? 0) - LOOK_BACK), action.step);
  // Words that list several values of the kind have not picked one yet.
  const picks = (step: Event): boolean => {
    const alike = uses[step.index].filter((use) => use.value.type === value.type);
    if (!alike.some((use) => use.value.text === value.text)) return false;
    return step.kind === "model" ? alike.length <= 2 : !onlyPastes(step, uses[step.index], wrong);
  };
  return between.find(picks) ?? action;
}
