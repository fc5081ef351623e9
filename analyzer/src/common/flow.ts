// How an analysis grows with its run. A flow is a row of passes over streams of events. A pass runs as soon as it is
// added, so a run that is analysed once is only that: one loop after another.
//
// In a run that may grow, a pass goes over its events first for good, up to a cut, and then tentatively, over the tail.
// When more come, a sweep undoes the tentative work, and takes each pass on from its cut. So that this gives what one
// sweep over the whole run would, a pass keeps to three rules:
// - What it remembers is in the `state` that it declares, or is changed through undo.ts.
// - It changes an event only with `amend`.
// - If what it finds bears on an earlier event, it calls `reconsider`, which `amend` does too.
import { assign, isTentative, push, tentatively, UndoableMap, type UndoLog, undo, willChangeAll } from "./undo.ts";

export interface Ordered {
  /** The place in the flow's input of what it came from. */
  readonly ordinal: number;
}

/** New records bear on work that was settled, so the flow is spent, and a new one must start from the beginning. */
export class Unsettled extends Error {}

interface Sweep {
  pass: number;
  /** Work from this ordinal on is tentative. Each pass may move it back, for those that follow. */
  cut: number;
  /** The greatest ordinal that any of those has settled. */
  settled: number;
  /** Absent where there is no tail. */
  log?: UndoLog;
}

const IDLE: Sweep = { pass: -1, cut: Infinity, settled: -1 };
let sweep = IDLE;

export const currentPass = (): number => sweep.pass;

/** Whether the work at hand is for good, in a run that may grow. */
export const isSettling = (): boolean => sweep.log !== undefined && !isTentative();

/** Has the passes that follow take the event again. */
export function reconsider({ ordinal }: Ordered): void {
  if (ordinal <= sweep.settled) throw new Unsettled();
  if (isTentative()) sweep.cut = Math.min(sweep.cut, ordinal);
}

export function amend<T extends Ordered>(event: T, changes: Partial<T>): void {
  reconsider(event);
  assign(event, changes);
}

/** For a pass that surveys the run for a later one: which events depend on something that may still come. */
export class Expected {
  private readonly earliest = new UndoableMap<string, Ordered>();

  add(key: string, event: Ordered): void {
    if (!this.earliest.has(key)) this.earliest.set(key, event);
  }

  arrive(key: string): void {
    const event = this.earliest.size > 0 && this.earliest.get(key);
    if (!event) return;
    this.earliest.delete(key);
    reconsider(event);
  }
}

/** Gives the greatest ordinal that it has settled so far. */
type Pass = () => number;

export class Flow {
  private readonly passes: Pass[] = [];
  private readonly settledBy: number[] = [];
  private latest: Sweep;

  /** The input before ordinal `cut` must never change. With Infinity, the flow is for one use. */
  constructor(cut: number) {
    this.latest = { ...IDLE, cut, log: cut === Infinity ? undefined : [] };
  }

  add(pass: Pass): void {
    if (this.latest.log) this.passes.push(pass);
    this.run(pass);
  }

  /** Call it when the input has changed. */
  sweep(cut: number): void {
    const { log = [] } = this.latest;
    undo(log);
    this.latest = { ...IDLE, cut, log };
    for (const pass of this.passes) this.run(pass);
  }

  private run(pass: Pass): void {
    sweep = this.latest;
    const at = ++sweep.pass;
    if (sweep.log) sweep.settled = Math.max(-1, ...this.settledBy.slice(at + 1));
    try {
      this.settledBy[at] = pass();
    } finally {
      sweep = IDLE;
    }
  }
}

export interface PassOptions<T> {
  /** What the pass remembers, and changes in place. It is copied in each sweep, so it should stay small. */
  state?: object;
  /** An ordinal up to which the events that follow this one must be in the same batch. */
  tiedTo?: (event: T) => number | undefined;
}

/** Events in order. Each method adds a pass to the flow, after all that were added before. */
export class Stream<T extends Ordered> {
  constructor(
    private readonly flow: Flow,
    readonly items: T[] = [],
  ) {}

  each(visit: (event: T) => void, state?: object): void {
    const visitAll = (events: T[]): void => {
      for (let at = 0; at < events.length; at++) visit(events[at]);
    };
    this.inBatches(visitAll, { state });
  }

  /** In each sweep, `visit` is given the batch that is settled, even if it is empty, and then the tail. */
  inBatches(visit: (events: T[]) => void, { state, tiedTo }: PassOptions<T> = {}): void {
    const { items } = this;
    let [next, settled] = [0, -1];
    this.flow.add(() => {
      if (!sweep.log) {
        visit(items);
        return -1;
      }
      const batch = items.slice(next, settleableUpTo(items, next, tiedTo));
      visit(batch);
      next += batch.length;
      for (const { ordinal } of batch) settled = Math.max(settled, ordinal);
      const tail = items.slice(next);
      for (const { ordinal } of tail) sweep.cut = Math.min(sweep.cut, ordinal);
      tentatively(sweep.log, () => {
        if (state) willChangeAll(state, (value) => "ordinal" in value);
        visit(tail);
      });
      return settled;
    });
  }

  /** For a pass that adds, drops or moves events. */
  map<U extends Ordered = T>(change: (events: T[]) => U[], options?: PassOptions<T>): Stream<U> {
    const changed = new Stream<U>(this.flow);
    this.inBatches((events) => {
      for (const event of change(events)) push(changed.items, event);
    }, options);
    return changed;
  }

  /** Works something out from all that the passes so far have found. It is worked out anew in each sweep. */
  finally(work: () => void): void {
    this.flow.add(() => {
      tentatively(sweep.log, work);
      return -1;
    });
  }

  /** The same, for a value that later passes take as given. If its JSON changes, the flow is spent. */
  relyOn<Value>(work: () => Value): Value {
    let first: { value: Value; json?: string } | undefined;
    this.finally(() => {
      const value = work();
      const json = sweep.log && JSON.stringify(value);
      first ??= { value, json };
      if (json !== first.json) throw new Unsettled();
    });
    return first?.value as Value;
  }

  some(test: (event: T) => unknown): boolean {
    const state = { found: false };
    this.inBatches((events) => (state.found ||= events.some(test)), { state });
    return this.relyOn(() => state.found);
  }

  /**
   * As `some`, but a yes is never taken back. It is for leaving out passes that would have nothing to do. The first
   * such event spends the flow, so it suits a framework's habits, and not what any run may come to do, such as fail.
   */
  mayHave(test: (event: T) => unknown): boolean {
    let found = false;
    this.inBatches((events) => (found ||= events.some(test)));
    return this.relyOn(() => found);
  }
}

function settleableUpTo<T extends Ordered>(items: T[], from: number, tiedTo?: PassOptions<T>["tiedTo"]): number {
  let [end, tied] = [from, -1];
  for (let at = from; at < items.length && items[at].ordinal < sweep.cut; at++) {
    tied = Math.max(tied, tiedTo?.(items[at]) ?? -1);
    if (tied < Math.min(sweep.cut, items[at + 1]?.ordinal ?? Infinity)) end = at + 1;
  }
  return end;
}
