import type { X509Certificate } from "node:crypto";
import type { AuditProblem } from "@headwater/model";
import { knownBreakIn } from "../known-break.ts";
import { merkleRoot } from "../merkle.ts";
import { openSigned } from "../signing.ts";
import { type Entry, type StampEntry, StampedCheckpoint } from "../statements.ts";
import { checkToken, StampError } from "./token.ts";

export interface LogStampSummary {
  /** How many of the log's time stamps are sound. */
  count: number;
  /** How many entries, apart from the stamps themselves, are under none yet. */
  unstamped: number;
  /** Null unless a certificate was pinned, and there is a stamp. */
  times: {
    first: string;
    last: string;
    /** The longest from an entry's own time to its stamp. A log that was rewritten and stamped again shows here. */
    longestWaitMs: number;
  } | null;
}

/** An entry waits as its hash and its time. A log may have millions before its first stamp, so they are packed. */
const [HASH_BYTES, SLOT_BYTES, SLOTS_A_PAGE] = [32, 40, 4096];

/** Checks a log's time stamps against the entries that they cover, given the sound entries in order. */
export class LogStamps {
  readonly problems: AuditProblem[] = [];
  readonly summary: LogStampSummary = { count: 0, unstamped: 0, times: null };
  readonly #pages = new Map<number, Buffer>();
  #size = 0;
  #stampedSize = 0;

  constructor(private readonly pinned: X509Certificate[]) {}

  add(entry: Entry, hash: string): void {
    // After a hole, which the log's own check reports, no root can be worked out until the chain starts anew.
    if (knownBreakIn(entry)) this.#size = entry.sequence;
    if (entry.sequence !== this.#size) return;
    const isStamp = entry.type === "headwater.stamp/1";
    if (isStamp) this.problems.push(...this.#check(entry));
    else this.summary.unstamped++;
    const slot = this.#slot(this.#size++);
    slot.write(hash, "hex");
    // A stamp's own entry waits for as long as the log is idle, which means nothing.
    slot.writeDoubleBE(isStamp ? Number.POSITIVE_INFINITY : Date.parse(entry.time), HASH_BYTES);
  }

  #check({ checkpoint: signed, token, sequence }: StampEntry): AuditProblem[] {
    const problem = (kind: AuditProblem["kind"], words: string): AuditProblem[] => [
      { kind, sequence, message: `The time stamp in entry ${sequence} ${words}.` },
    ];
    const checkpoint = openSigned(StampedCheckpoint, signed);
    if (!checkpoint) return problem("bad-stamp", "has a checkpoint whose signature does not fit");
    const { from, size, root, head } = checkpoint;
    if (from < this.#stampedSize || size <= from || size > sequence)
      return problem("bad-stamp", `is of entries ${from} to ${size - 1}, which were not waiting for one`);
    const slots = Array.from({ length: size - from }, (_, at) => this.#slot(from + at));
    const hashes = slots.map((slot) => slot.toString("hex", 0, HASH_BYTES));
    const times = slots.map((slot) => slot.readDoubleBE(HASH_BYTES)).filter(Number.isFinite);
    this.#stampedSize = size;
    for (let page = Math.floor(from / SLOTS_A_PAGE); (page + 1) * SLOTS_A_PAGE <= size; ) this.#pages.delete(page++);
    if (merkleRoot(hashes) !== root || hashes.at(-1) !== head)
      return problem("rewritten-history", `was made when entries ${from} to ${size - 1} were not what they are now`);
    try {
      this.#count(checkToken(token, signed.statement, this.pinned).time, times);
      return [];
    } catch (error) {
      if (!(error instanceof StampError)) throw error;
      return problem("bad-stamp", error.message);
    }
  }

  #count(time: string, ownTimes: number[]): void {
    const { summary } = this;
    summary.count++;
    summary.unstamped -= ownTimes.length;
    if (this.pinned.length === 0) return;
    const [stamped, before] = [Date.parse(time), summary.times];
    const longestWaitMs = ownTimes.reduce((most, own) => Math.max(most, stamped - own), before?.longestWaitMs ?? 0);
    summary.times = { first: before?.first ?? time, last: time, longestWaitMs };
  }

  #slot(sequence: number): Buffer {
    const [number, at] = [Math.floor(sequence / SLOTS_A_PAGE), (sequence % SLOTS_A_PAGE) * SLOT_BYTES];
    const page = this.#pages.get(number) ?? Buffer.alloc(SLOTS_A_PAGE * SLOT_BYTES);
    this.#pages.set(number, page);
    return page.subarray(at, at + SLOT_BYTES);
  }
}
