import { callOf } from "../actions/repeats.ts";
import { type Event, hasRealTime } from "../events/event.ts";
import { CLOCK_TOLERANCE } from "../events/record-gaps.ts";
import { fits } from "../patterns.ts";

/** How many of the latest approvals an effect is matched against. */
const LOOK_BACK = 200;

/** The run's approvals so far. Each decides one call of each tool that it names, and unchanged retries of that call. */
export class Approvals {
  private readonly asked: Event[] = [];
  private readonly usedBy = new Map<string, Event>();

  note(approval: Event): void {
    this.asked.push(approval);
  }

  /** The latest approval that is not used up, whatever its decision: of those that the effect is linked to, or else those that name it. */
  take(effect: Event, names: string[], linked: Event[]): Event | undefined {
    const namesIt = ({ name, details }: Event): boolean =>
      names.some((own) => fits([name, ...(details?.approval?.scopes ?? [])], own));
    const candidates = linked.length > 0 ? linked : this.asked.slice(-LOOK_BACK).filter(namesIt);
    const approval = candidates.findLast(({ id }) => {
      const user = this.usedBy.get(`${id} ${effect.name}`);
      return !user || (user.status !== "ok" && callOf(user) === callOf(effect));
    });
    if (approval) this.usedBy.set(`${approval.id} ${effect.name}`, effect);
    return approval;
  }
}

/** Silence and timeouts approve nothing, and nor does a yes that came after the effect had started. */
export function permits(approval: Event, effect: Event): boolean {
  const cameLate = hasRealTime(approval) && hasRealTime(effect) && approval.end > effect.start + CLOCK_TOLERANCE;
  return approval.details?.approval?.decision === "approved" && !cameLate;
}
