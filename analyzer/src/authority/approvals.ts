import type { Event } from "../events/event.ts";
import { hasRealTime } from "../events/event.ts";
import { CLOCK_TOLERANCE } from "../events/record-gaps.ts";
import { fits } from "../patterns.ts";

/** How many of the latest approvals an effect is matched against. */
const LOOK_BACK = 200;

/** The run's approvals so far. Each permits one effect, and the retries of that effect. */
export class Approvals {
  private readonly asked: Event[] = [];
  private readonly usedBy = new Map<Event, Event>();

  note(approval: Event): void {
    this.asked.push(approval);
  }

  /** The latest approval that names the effect and is not used up, whatever its decision. */
  take(effect: Event, names: string[]): Event | undefined {
    const approval = this.asked.slice(-LOOK_BACK).findLast((candidate) => {
      const user = this.usedBy.get(candidate);
      const scopes = [candidate.name, ...(candidate.details?.approval?.scopes ?? [])];
      return (
        (!user || user === effect || (user.status !== "ok" && user.name === effect.name)) &&
        names.some((name) => fits(scopes, name))
      );
    });
    if (approval && permits(approval, effect)) this.usedBy.set(approval, effect);
    return approval;
  }
}

/** Silence and timeouts approve nothing, and nor does a yes that came after the effect had started. */
export function permits(approval: Event, effect: Event): boolean {
  const cameLate = hasRealTime(approval) && hasRealTime(effect) && approval.end > effect.start + CLOCK_TOLERANCE;
  return approval.details?.approval?.decision === "approved" && !cameLate;
}
