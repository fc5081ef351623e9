import type { TraceRecord } from "@headwater/model";
import { Unsettled } from "../common/flow.ts";
import type { Run, RunOptions } from "./run.ts";
import { startRun } from "./run.ts";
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
    if (this.records.length <= this.options.tail) return buildRun(this.records, this.options);
    const next = startRun(this.options);
    const run = next(this.records);
    this.next = next;
    return run;
  }
}

export function buildRun(records: TraceRecord[], options: Partial<RunOptions> = {}): Run {
  return startRun({ ...options, tail: Infinity })(records);
}
