import type { Finding } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import type { Run } from "../../link/run.ts";
import { type Event, isEffect, isError, isStep } from "../../read/event.ts";
import { findingsByEvent } from "./attention.ts";

/** How a growing run's steps stood at one time, so that later only those which have changed need be written out. */
export interface StepMark {
  settled: Run["settled"];
  version?: string;
  /** What may still change of a step that is settled. */
  verdicts: Map<Event, unknown>;
}

export function markSteps(run: Run, version: string | undefined, findings: Finding[]): StepMark {
  const faults = findingsByEvent(findings);
  const verdicts = new Map<Event, unknown>();
  for (const event of run.where(isError)) verdicts.set(event, event.recoveredBy !== undefined);
  for (const event of run.where(isEffect)) {
    const found = faults.get(event.id)?.map(({ rule, check, severity, basis }) => [rule, check, severity, basis]);
    verdicts.set(event, `${verdicts.get(event)} ${run.authority.standings.get(event)?.approval} ${found}`);
  }
  for (const [event, links] of run.cited?.causes ?? [])
    verdicts.set(event, `${verdicts.get(event)} ${links.map(({ from }) => from.index)}`);
  return { settled: run.settled, version, verdicts };
}

export function stepsChanged(run: Run, before: StepMark | undefined, now: StepMark): Event[] {
  if (before?.settled.of !== now.settled.of || before.version !== now.version) return run.steps;
  const { upTo } = before.settled;
  const revised = unique([...before.verdicts.keys(), ...now.verdicts.keys()]).filter(
    (event) =>
      event.index < upTo && run.events[event.index] === event && before.verdicts.get(event) !== now.verdicts.get(event),
  );
  return [...revised.sort((a, b) => a.index - b.index), ...run.events.slice(upTo)].filter(isStep);
}
