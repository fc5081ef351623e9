import type { Attribution, Cause, CauseSignature } from "@headwater/model";
import { type Event, isAction } from "../events/event.ts";
import { findEvent } from "../events/find-event.ts";
import type { Run } from "../run.ts";
import { masked } from "./masked.ts";

export function causeOf(run: Run, { verdict, suspects, surface }: Attribution, agent: string): Cause {
  const suspect = verdict === "no-clear-cause" ? undefined : suspects[0];
  const showed = findEvent(run, surface);
  const event = suspect ? findEvent(run, suspect.event) : showed;
  const failed = event.status === "error";
  const signature: CauseSignature = {
    clear: suspect !== undefined,
    agent,
    place: suspect || failed ? placeOf(event) : "",
    reason: suspect?.signals[0] ?? "",
    detail: failed ? masked(event.error ?? "") : "",
  };
  return {
    signature,
    class: suspect?.class ?? "unknown",
    event: event.id,
    surface: showed.status === "error" ? `${placeOf(showed)}: ${masked(showed.error ?? "failed")}` : "",
  };
}

function placeOf(event: Event): string {
  return isAction(event) ? event.name : event.kind;
}
