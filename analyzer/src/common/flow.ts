// How an analysis grows with its run. A flow is a row of passes over streams of events. Each sweep takes every pass
// over what it has not settled: first for good, up to a cut, and then tentatively, over the tail. The next sweep undoes
// the tentative work, and goes on from the cut. A run that is analysed once has no tail.
//
// So that this gives what one sweep over the whole run would, a pass keeps to three rules:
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
const DONE: Pass = () => -1;

export class Flow<Input extends Ordered> {
  private readonly passes: Pass[] = [];
  private readonly settledBy: number[] = [];
  private readonly log: UndoLog = [];
  private latest = IDLE;
  readonly input = new Stream<Input>(this.passes);

  /** `items` take the place of the input from ordinal `from` on. Those before `cut` must never change. */
  advance(from: number, items: Input[], cut: number): void {
    undo(this.log);
    this.input.items.length = from;
    for (const item of items) this.input.items.push(item);
    this.latest = { ...IDLE, cut, log: cut === Infinity ? undefined : this.log };
    this.catchUp();
    if (cut === Infinity) this.input.items.length = 0;
  }

  /** Takes the latest sweep through the passes that were added since. */
  catchUp(): void {
    const { passes, settledBy } = this;
    sweep = this.latest;
    try {
      while (sweep.pass + 1 < passes.length) {
        const at = ++sweep.pass;
        sweep.settled = sweep.log ? Math.max(-1, ...settledBy.slice(at + 1)) : -1;
        settledBy[at] = passes[at]();
        // It will not run again, so what it remembers can go.
        if (!sweep.log) passes[at] = DONE;
      }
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
    private readonly passes: Pass[],
    readonly items: T[] = [],
    private readonly isOn: () => boolean = () => true,
  ) {}

  each(visit: (event: T) => void, state?: object): void {
    const visitAll = (events: T[]): void => {
      if (this.isOn()) for (let at = 0; at < events.length; at++) visit(events[at]);
    };
    this.add(visitAll, { state });
  }

  /** In each sweep, `visit` is given the batch that is settled, even if it is empty, and then the tail. */
  inBatches(visit: (events: T[]) => void, options: PassOptions<T> = {}): void {
    this.add((events) => this.isOn() && visit(events), options);
  }

  /** For a pass that adds, drops or moves events. */
  map<U extends Ordered = T>(change: (events: T[]) => U[], options: PassOptions<T> = {}): Stream<U> {
    const changed = new Stream<U>(this.passes);
    this.add((events) => {
      for (const event of this.isOn() ? change(events) : (events as Ordered[] as U[])) push(changed.items, event);
    }, options);
    return changed;
  }

  /** Works something out from all that the passes so far have found. It is worked out anew in each sweep. */
  finally(work: () => void): void {
    this.passes.push(() => {
      if (sweep.log) tentatively(sweep.log, work);
      else work();
      return -1;
    });
  }

  /** The same, for a value that later passes rely on throughout. If its JSON changes, they start again. */
  conclude<Value>(work: () => Value): () => Value {
    let value: Value;
    let known: string | undefined;
    this.finally(() => {
      value = work();
      const before = known;
      known = sweep.log && JSON.stringify(value);
      if (known !== before && sweep.settled >= 0) throw new Unsettled();
    });
    return () => value;
  }

  some(test: (event: T) => unknown): () => boolean {
    const state = { found: false };
    this.inBatches((events) => (state.found ||= events.some(test)), { state });
    return this.conclude(() => state.found);
  }

  /** The same events, for passes that would do nothing unless some event passes the test. Until then they are skipped. */
  ifAny(test: (event: T) => unknown): Stream<T> {
    let found = false;
    this.inBatches((events) => (found ||= events.some(test)));
    return new Stream(
      this.passes,
      this.items,
      this.conclude(() => found),
    );
  }

  private add(visit: (events: T[]) => unknown, { state, tiedTo }: PassOptions<T>): void {
    const { items } = this;
    let [next, settled] = [0, -1];
    this.passes.push(() => {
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
}

function settleableUpTo<T extends Ordered>(items: T[], from: number, tiedTo?: PassOptions<T>["tiedTo"]): number {
  let [end, tied] = [from, -1];
  for (let at = from; at < items.length && items[at].ordinal < sweep.cut; at++) {
    tied = Math.max(tied, tiedTo?.(items[at]) ?? -1);
    if (tied < Math.min(sweep.cut, items[at + 1]?.ordinal ?? Infinity)) end = at + 1;
  }
  return end;
}
