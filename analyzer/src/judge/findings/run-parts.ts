import { isUnanswered } from "../../link/actions/repeats.ts";
import { Leases } from "../../link/authority/leases.ts";
import type { Run } from "../../link/run.ts";
import { inOrder } from "../../link/surveys.ts";
import { type Event, isEffect } from "../../read/event.ts";

/** Each step of one kind, with the parts of its state that the run could not then afford to lose. */
export function* withParts(
  { ofKind, where }: Run,
  kind: Event["kind"],
): Generator<[event: Event, parts: Map<string, Event>]> {
  if (ofKind(kind).length === 0) return;
  const latest = new Map<string, Event>();
  const leases = new Leases();
  for (const event of inOrder(ofKind("intent", "plan", "lease", kind), where(isEffect))) {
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
