// What a log tells that an auditor should know, beside its problems.
import { plural } from "@headwater/model";
import { acknowledgementWords, knownBreakIn } from "./known-break.ts";
import type { Entry } from "./statements.ts";

type Access = Extract<Entry, { action: string }>;

export const standInNotice = (count: number): string =>
  `An erasure put stand-ins in the place of ${plural(count, "record")} whose structure held more than may stay. The first seals ` +
  "still show that those records existed. What is left of them was sealed at the erasure, and that it agrees with " +
  "what they held is the signer's word.";

export class LogNotices {
  #standIns = 0;
  #unfinished: Access[] = [];
  readonly #breaks: string[] = [];

  add(entry: Entry): void {
    if (entry.type === "headwater.seal/1" && entry.standIns) this.#standIns += entry.records;
    if (entry.type !== "headwater.access/1") return;
    const known = knownBreakIn(entry);
    if (known) this.#breaks.push(acknowledgementWords(known));
    if (entry.action === "erasure.begin") this.#unfinished.push(entry);
    if (entry.action === "erasure.finish") this.#finish(entry);
  }

  /** It also ends the earlier tries of the same request. Release 0.1.0 did not say which beginning it belongs to. */
  #finish({ details }: Access): void {
    const begin = this.#unfinished.findLast((one) =>
      "begun" in details ? one.sequence === details.begun : isAlike(one.details, details),
    );
    if (!begin) return;
    const isRepeated = (one: Access): boolean =>
      one.sequence <= begin.sequence &&
      isAlike(one.details, details) &&
      ("subject" in details || tracesOf(one).some((id) => tracesOf(begin).includes(id)));
    this.#unfinished = this.#unfinished.filter((one) => one !== begin && !isRepeated(one));
  }

  list(): string[] {
    const unfinished = this.#unfinished.map(
      (entry) =>
        `The erasure of ${"subject" in entry.details ? "a subject" : `the run of trace ${tracesOf(entry)[0]}`} that ` +
        `began at ${entry.time}, in entry ${entry.sequence}, has not finished. Unless it is still under way, run it again.`,
    );
    return [...this.#breaks, ...unfinished, ...(this.#standIns > 0 ? [standInNotice(this.#standIns)] : [])];
  }
}

const tracesOf = ({ details: { traceIds } }: Access): unknown[] => (Array.isArray(traceIds) ? traceIds : []);

const isAlike = (begin: Access["details"], finish: Access["details"]): boolean =>
  begin.subject === finish.subject && (begin.what === finish.what || finish.what === "everything");
