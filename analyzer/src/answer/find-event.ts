import { listed, NotFoundError, oneLine, plural } from "@headwater/model";
import { unique } from "../common/collections.ts";
import type { Run } from "../link/run.ts";
import type { Event } from "../read/event.ts";

/** The event with this id or step number, or else the last with this name. */
export function eventNamed({ events, steps, withId }: Run, reference: string): Event | undefined {
  return (
    withId(reference) ??
    (/^\d+$/.test(reference) ? steps[+reference - 1] : undefined) ??
    steps.findLast(({ name }) => name === reference) ??
    events.findLast(({ name }) => name === reference)
  );
}

export function findEvent(run: Run, stepOrName: string | number): Event {
  const { steps } = run;
  const reference = `${stepOrName}`;
  const event = eventNamed(run, reference);
  if (event) return event;
  const tools = unique(steps.filter(({ kind }) => kind === "tool").map(({ name }) => oneLine(name, 60)));
  const hint = tools.length > 0 ? `, and its tools are ${listed(tools, 12)}` : "";
  throw new NotFoundError(
    `No event has the id, step number or name "${oneLine(reference, 80)}". The run has ${plural(steps.length, "step")}${hint}.`,
  );
}
