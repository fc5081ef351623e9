import { isUnanswered } from "../link/actions/repeats.ts";
import type { Event } from "../read/event.ts";

export function mayHaveTakenEffect(event: Event): boolean {
  return event.effect !== undefined && (event.status === "ok" || isUnanswered(event));
}

/** An effect that a rollback would not undo. */
export function isLasting(event: Event): boolean {
  return mayHaveTakenEffect(event) && event.effect?.reversibility !== "reversible" && !event.details?.effect?.sandbox;
}

export function isTrustedCheckpoint({ kind, details }: Event): boolean {
  return kind === "checkpoint" && details?.checkpoint?.trusted !== false;
}
