export const SECOND = 1000;
export const HOUR = 3600 * SECOND;

/** When things happen, in hours from the start of the week. */
export const HOURS = { prepare: 0, configChanges: 30, ship: 52, watch: 53, finish: 101, review: 168 };

/** A simulated clock. It starts at a given time, and work moves it on. */
export class Calendar {
  readonly startedAt: number;
  private time: number;

  constructor(time: number) {
    this.startedAt = time;
    this.time = time;
  }

  readonly now = (): number => this.time;

  pass(ms: number): void {
    this.time += ms;
  }
}
