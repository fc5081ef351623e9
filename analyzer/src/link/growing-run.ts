import { DEFAULT_LIMITS, type TraceRecord } from "@headwater/model";
import { Unsettled } from "../common/flow.ts";
import { read } from "../read/index.ts";
import { type LinkOptions, link, type Run } from "./run.ts";

export interface RunOptions extends LinkOptions {
  maxEvents?: number;
  /** How many of the latest events a new record may come before, or change, at no cost. Infinity is for one use. */
  tail: number;
}

/** A run that takes its records as they come. The work for each follows what it adds, unless it changes what is settled. */
export class GrowingRun {
  private records: TraceRecord[] = [];
  private next?: (records: TraceRecord[]) => Run;

  constructor(private readonly options: RunOptions) {}

  add(records: TraceRecord[]): Run {
    for (const record of records) this.records.push(record);
    try {
      if (this.next) return this.next(records);
    } catch (error) {
      this.next = undefined;
      if (!(error instanceof Unsettled)) throw error;
    }
    const { maxEvents = DEFAULT_LIMITS.events, tail } = this.options;
    if (this.records.length <= tail) return buildRun(this.records, this.options);
    const found = read(this.records, maxEvents, tail);
    const runSoFar = link(found, this.options);
    this.next = (more) => {
      found.add?.(more);
      return runSoFar();
    };
    return runSoFar();
  }
}

export function buildRun(records: TraceRecord[], options: Partial<RunOptions> = {}): Run {
  return link(read(records, options.maxEvents ?? DEFAULT_LIMITS.events, Infinity), options)();
}
