import {
  ATTR,
  append,
  isErasureNotice,
  NO_RUN_KEY,
  oneLine,
  plural,
  runKeyOf,
  type TraceRecord,
} from "@headwater/model";
import { compare, unique } from "../../common/collections.ts";
import { amount, text } from "../dialects/fields.ts";
import type { Gaps } from "../gaps.ts";
import { isBlank, lostToErasure } from "./erasures.ts";

const JOINED =
  "No root span or session id ties these model calls together. That they are one run is inferred from the replies that each resends. Calls that stand answered in the first prompt are not counted as its effects.";

/** What a run's records show as a set, whatever events they make. */
export class RecordSurvey {
  /** The notices of erasures, and the records that lost something to one. */
  readonly erasures: TraceRecord[] = [];
  /** The traces whose root is there, and is more than its ids. */
  readonly rooted = new Set<string>();
  private readonly runIds = new Set<string | undefined>();
  private namesRun = false;
  private readonly sequences = new Map<string, number[]>();

  add(records: TraceRecord[]): void {
    for (const record of records) {
      const { attributes, signal, parentSpanId } = record;
      if (lostToErasure(record) || isErasureNotice(record)) this.erasures.push(record);
      if (signal === "span" && parentSpanId === "" && !isBlank(record)) this.rooted.add(record.traceId);
      this.namesRun ||= runKeyOf(record).rank !== NO_RUN_KEY && !isErasureNotice(record);
      this.runIds.add(text(attributes[ATTR.runId]));
      const [stream, number] = [text(attributes[ATTR.stream]), amount(attributes[ATTR.sequence])];
      if (stream && number !== undefined) append(this.sequences, stream, number);
    }
  }

  findGaps(gaps: Gaps): void {
    const fates = this.erasures.some(isBlank) ? "erased, lost, or still open" : "lost, or still open";
    for (const [stream, numbers] of [...this.sequences].sort(([a], [b]) => compare(a, b))) {
      const { holes, missing } = holesIn(numbers.sort((a, b) => a - b));
      const lack = `${plural(missing, "record")} (number ${oneLine(holes.join(", "), 200)})`;
      if (missing > 0) gaps.add("sequence-hole", `Stream ${oneLine(stream, 40)} lacks ${lack}: ${fates}.`);
    }
    const runIds = unique([...this.runIds]).sort();
    const message = `One trace holds several run ids (${oneLine(runIds.join(", "), 200)}). They are read as one run.`;
    if (runIds.length > 1) gaps.add("several-run-ids", message);
    // Only the history that they resend ties its traces together.
    if (this.rooted.size > 1 && !this.namesRun) gaps.add("joined-by-history", JOINED);
  }
}

function holesIn(numbers: number[]): { holes: string[]; missing: number } {
  const holes: string[] = [];
  let [missing, next] = [0, 1];
  for (const number of numbers) {
    if (number > next) holes.push(number === next + 1 ? `${next}` : `${next}-${number - 1}`);
    missing += Math.max(0, number - next);
    next = number + 1;
  }
  return { holes, missing };
}
