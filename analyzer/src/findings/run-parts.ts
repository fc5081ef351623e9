import { isUnanswered } from "../actions/repeats.ts";
import { Leases } from "../authority/leases.ts";
import type { Event } from "../events/event.ts";

/** Each step of one kind, with the parts of its state that the run could not then afford to lose. */
export function* withParts(steps: Event[], kind: Event["kind"]): Generator<[event: Event, parts: Map<string, Event>]> {
  const latest = new Map<string, Event>();
  const leases = new Leases();
  for (const event of steps) {
    if (event.kind === "intent" || event.kind === "plan") latest.set(event.kind, event);
    if (event.kind === "lease") leases.note(event);
    // A checkpoint must list what was done, so that it is not done again. A handoff must pass on what is pending.
    if (event.effect && (kind === "checkpoint" || (isUnanswered(event) && !event.recoveredBy)))
      latest.set("effects", event);
    if (event.kind !== kind) continue;
    const lease = leases.liveAt(event);
    yield [event, new Map(lease ? [...latest, ["leases", lease.event]] : latest)];
  }
}
