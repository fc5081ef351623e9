import { maxBy } from "../../common/collections.ts";
import { once } from "../../common/once.ts";
import { type Event, hasRealTime } from "../../read/event.ts";
import { CLOCK_TOLERANCE } from "../../read/events/record-gaps.ts";
import { callOf } from "../actions/repeats.ts";
import { type Comparison, compareFields } from "./asked.ts";
import { ByPattern } from "./by-pattern.ts";
import { type Fields, fieldsOf } from "./fields.ts";
import type { Sight } from "./sight.ts";

/** Comparisons that a run may make, and that each action adds. An approval that they do not settle is unknown. */
const BUDGET = { run: 200_000, action: 5 };
/** How many of the next approvals may have been asked for an effect that was already made. */
const LOOK_AHEAD = 20;

/** An approval, and how what it was asked for compares with one effect. */
export interface Asked {
  approval: Event;
  comparison: Comparison;
}

/** A call, the names by which an approval may permit it, and the approvals that it is linked to. */
export interface Call {
  action: Event;
  names: string[];
  linked: Event[];
}

interface Found {
  asked?: Asked;
  /** Why another approval, or none, may be the one that counts. */
  doubt?: "hidden" | "crowded";
}

/** The run's approvals so far. Each decides one call of each tool that it names, and unchanged retries of that call. */
export class Approvals {
  private readonly byName = new ByPattern<Event>();
  /** By list of `byName`, and by tool: those that the tool has not used up. */
  private readonly open = new Map<Event[], Map<string, { seen: number; approvals: Event[] }>>();
  private readonly usedBy = new Map<string, Event>();
  /** Those that some call was held to, though it had other values. */
  private readonly strayedFrom = new Set<string>();
  private readonly fields = new Map<Event, Fields>();
  /** By tool, or for all tools: the place in the run before which any approval may have been used up. */
  private readonly doubtfulBefore = new Map<string | undefined, number>();
  /** The latest one that may name any call. */
  private nameless?: Event;
  private budget = BUDGET.run;

  constructor(private readonly sight: (event: Event) => Sight) {}

  note(approval: Event): void {
    const { scopes = [] } = approval.details?.approval ?? {};
    this.byName.add([approval.name, ...scopes], approval);
    const sight = this.sight(approval);
    const lostName = sight === "uncaptured" && approval.name === "approval" && scopes.length === 0;
    if (sight === "erased" || lostName) this.nameless = approval;
  }

  /** Notes that an action may have used up any approval before it. */
  mayHaveUsed(action: Event): void {
    this.doubtfulBefore.set(this.sight(action) === "erased" ? undefined : action.name, action.index);
  }

  /** An approval that is not used up, whatever its decision: of those that the call is linked to, or else those that name it. */
  find(call: Call): Found {
    const found = this.closest(call.action, this.candidates(call));
    const { asked } = found;
    const isSettled = asked && !differs(asked) && asked.approval.index > (this.nameless?.index ?? -1);
    return this.nameless && call.linked.length === 0 && !isSettled ? { asked, doubt: "hidden" } : found;
  }

  /** One that was asked for other values is still there for the call that has them. */
  useUp(asked: Asked, call: Call): void {
    if (differs(asked)) {
      this.strayedFrom.add(keyOf(asked.approval, call.action));
      return;
    }
    this.usedBy.set(keyOf(asked.approval, call.action), call.action);
    if (call.action.status !== "ok") return;
    for (const approvals of this.candidates(call)) {
      const at = approvals.lastIndexOf(asked.approval);
      if (at >= 0) approvals.splice(at, 1);
    }
  }

  /** Once all are noted: the first approval after the call that no other call used, and that passes. */
  takeLater(call: Call, passes: (asked: Asked) => boolean): Asked | undefined {
    const { action } = call;
    const fields = once(() => fieldsOf(action));
    const asked = this.candidates(call)
      .flatMap((approvals) => {
        const first = approvals.findIndex(({ index }) => index > action.index);
        return first < 0 ? [] : approvals.slice(first, first + LOOK_AHEAD);
      })
      .filter((approval) => !this.usedBy.has(keyOf(approval, action)))
      .sort((a, b) => a.index - b.index)
      .map((approval) => this.compare(approval, fields()))
      .find((asked) => !(differs(asked) && this.strayedFrom.has(keyOf(asked.approval, action))) && passes(asked));
    if (asked) this.useUp(asked, call);
    return asked;
  }

  /** Whether an approval after the call names it, or may. */
  hasLater({ action, names }: Call): boolean {
    const latest = [this.nameless, ...this.byName.fitting(names).map((approvals) => approvals.at(-1))];
    return latest.some((approval) => approval && approval.index > action.index);
  }

  private candidates({ action, names, linked }: Call): Event[][] {
    if (linked.length > 0) return [[...linked]];
    return this.byName.fitting(names).map((all) => {
      const byTool = this.open.get(all) ?? new Map();
      const open = byTool.get(action.name) ?? { seen: 0, approvals: [] };
      this.open.set(all, byTool.set(action.name, open));
      while (open.seen < all.length) open.approvals.push(all[open.seen++]);
      return open.approvals;
    });
  }

  /** The latest, unless it was asked for other values and an earlier one is more like the effect. */
  private closest(action: Event, lists: Event[][]): Found {
    const fields = once(() => fieldsOf(action));
    const doubtfulBefore = Math.max(...[undefined, action.name].map((tool) => this.doubtfulBefore.get(tool) ?? 0));
    this.budget += BUDGET.action;
    let best: Asked | undefined;
    for (const approval of latestFirst(lists)) {
      if (this.budget <= 0) return { asked: best, doubt: "crowded" };
      this.budget--;
      const user = this.usedBy.get(keyOf(approval, action));
      if (user && (user.status === "ok" || callOf(user) !== callOf(action))) continue;
      const asked = this.compare(approval, fields());
      if (approval.index < doubtfulBefore || this.sight(approval) === "erased")
        return { asked: best ?? asked, doubt: "hidden" };
      if (best && !differs(best)) {
        if (wasGivenInTime(approval, action)) return { asked: best, doubt: "hidden" };
      } else if (!best || isCloser(asked.comparison, best.comparison)) best = asked;
      // A refusal that cannot be read may have been of something else than an earlier yes was.
      if (!differs(best) && (wasGivenInTime(best.approval, action) || !this.isConcealed(best, action))) break;
    }
    return { asked: best };
  }

  private isConcealed({ approval, comparison }: Asked, action: Event): boolean {
    return comparison.notCompared.length > 0 && [approval, action].some((event) => this.sight(event) !== "whole");
  }

  private compare(approval: Event, call: Fields): Asked {
    const request = this.fields.get(approval) ?? fieldsOf(approval);
    this.fields.set(approval, request);
    return { approval, comparison: compareFields(request, call) };
  }
}

const keyOf = (approval: Event, action: Event): string => `${approval.id} ${action.name}`;

export const differs = ({ comparison }: Asked): boolean => comparison.differences.length > 0;

function isCloser(one: Comparison, other: Comparison): boolean {
  return one.agreed.length > 0 && one.differences.length < other.differences.length;
}

function* latestFirst(lists: Event[][]): Generator<Event> {
  const heads = lists.map((approvals) => ({ approvals, at: approvals.length - 1 }));
  for (;;) {
    const head = maxBy(heads, ({ approvals, at }) => approvals[at]?.index ?? Number.NEGATIVE_INFINITY);
    if (!head) return;
    yield head.approvals[head.at--];
  }
}

/** A yes permits only what was asked for. */
export function permits(asked: Asked, effect: Event): boolean {
  return wasGivenInTime(asked.approval, effect) && !differs(asked);
}

/** Silence and timeouts approve nothing, and nor does a yes that came after the effect had started. */
export function wasGivenInTime(approval: Event, effect: Event): boolean {
  const endedLate = hasRealTime(approval) && hasRealTime(effect) && approval.end > effect.start + CLOCK_TOLERANCE;
  return approval.details?.approval?.decision === "approved" && !endedLate && approval.index < effect.index;
}
