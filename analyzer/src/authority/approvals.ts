import { callOf } from "../actions/repeats.ts";
import { type Event, hasRealTime } from "../events/event.ts";
import { CLOCK_TOLERANCE } from "../events/record-gaps.ts";
import { once } from "../once.ts";
import { fits } from "../patterns.ts";
import { lostContent } from "../values/capture.ts";
import { type Comparison, compareFields, type Fields, fieldsOf } from "./asked.ts";

/** How many of the latest approvals an effect is matched against. */
const LOOK_BACK = 200;
/** The same for approvals that an effect has already differed from. In some runs every one does. */
const LOOK_BACK_AGAIN = 5;

/** An approval, and how what it was asked for compares with one effect. */
export interface Asked {
  approval: Event;
  comparison: Comparison;
}

/** The run's approvals so far. Each decides one call of each tool that it names, and unchanged retries of that call. */
export class Approvals {
  private readonly asked: Event[] = [];
  private readonly usedBy = new Map<string, Event>();
  private readonly differedFrom = new Set<Event>();
  private readonly fields = new Map<Event, Fields>();

  note(approval: Event): void {
    this.asked.push(approval);
  }

  /** An approval that is not used up, whatever its decision: of those that the effect is linked to, or else those that name it. */
  take(effect: Event, names: string[], linked: Event[]): Asked | undefined {
    const namesIt = ({ name, details }: Event): boolean =>
      names.some((own) => fits([name, ...(details?.approval?.scopes ?? [])], own));
    const candidates = linked.length > 0 ? linked : this.asked.slice(-LOOK_BACK).filter(namesIt);
    const asked = this.closest(effect, candidates);
    // One that was asked for other values is still there for the call that has them.
    if (asked?.comparison.differences.length) this.differedFrom.add(asked.approval);
    else if (asked) this.usedBy.set(`${asked.approval.id} ${effect.name}`, effect);
    return asked;
  }

  /** The latest, unless it was asked for other values and an earlier one is more like the effect. */
  private closest(effect: Event, candidates: Event[]): Asked | undefined {
    const call = once(() => fieldsOf(effect));
    let best: Asked | undefined;
    for (let at = candidates.length - 1; at >= 0; at--) {
      const approval = candidates[at];
      if (at < candidates.length - LOOK_BACK_AGAIN && this.differedFrom.has(approval)) continue;
      const user = this.usedBy.get(`${approval.id} ${effect.name}`);
      if (user && (user.status === "ok" || callOf(user) !== callOf(effect))) continue;
      const request = this.fields.get(approval) ?? fieldsOf(approval);
      this.fields.set(approval, request);
      const comparison = compareFields(request, call(), lostContent(approval) || lostContent(effect));
      const { agreed, differences } = comparison;
      if (!best || (agreed.length > 0 && differences.length < best.comparison.differences.length))
        best = { approval, comparison };
      if (best.comparison.differences.length === 0) break;
    }
    return best;
  }
}

/** A yes permits only what was asked for. */
export function permits({ approval, comparison }: Asked, effect: Event): boolean {
  return wasGivenInTime(approval, effect) && comparison.differences.length === 0;
}

/** Silence and timeouts approve nothing, and nor does a yes that came after the effect had started. */
export function wasGivenInTime(approval: Event, effect: Event): boolean {
  const cameLate = hasRealTime(approval) && hasRealTime(effect) && approval.end > effect.start + CLOCK_TOLERANCE;
  return approval.details?.approval?.decision === "approved" && !cameLate;
}
