import { DEFAULT_LIMITS, type Policy, type TraceRecord } from "@headwater/model";
import { Flow, Unsettled } from "../common/flow.ts";
import { Entries, type Entry } from "../read/events/entries.ts";
import { isLeftByErasure } from "../read/events/erasures.ts";
import { foldHeartbeat } from "../read/events/heartbeats.ts";
import { RecordSurvey } from "../read/events/record-survey.ts";
import { Gaps } from "../read/gaps.ts";
import { read } from "../read/index.ts";
import { link, type Run } from "./run.ts";

export interface RunOptions {
  maxEvents?: number;
  policies?: Policy[];
  /** False leaves out the costs that come from the installed table of prices, and the gaps in the totals. */
  listPrices?: boolean;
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

/** Gives a function that takes more records, and gives the run so far. It throws `Unsettled` if it cannot go on. */
function startRun(options: RunOptions): (records: TraceRecord[]) => Run {
  const { maxEvents = DEFAULT_LIMITS.events, policies = [], listPrices = true, tail } = options;
  const flow = new Flow<Entry>();
  const entries = new Entries(maxEvents, tail);
  const known = { records: new RecordSurvey(), gaps: new Gaps(), policies, listPrices };
  const { events, eventOf } = read(flow.input, entries, known.records, known.gaps);
  const runSoFar = link(flow, events, known);
  return (records) => {
    known.records.add(records);
    const news = records.filter((record) => !isLeftByErasure(record) && !foldHeartbeat(record, entries, eventOf));
    const { from, entries: ordered, cut } = entries.add(news);
    flow.advance(from, ordered, cut);
    return runSoFar();
  };
}
