import { type AuditProblem, InputError, type LogRow } from "@headwater/model";
import { sha256 } from "./hash.ts";
import { LogNotices } from "./log-notices.ts";
import { openSigned } from "./signing.ts";
import { AnyEntry, type Checkpoint, Entry, fromLaterRelease, RULE_ACTIONS, subjectOf } from "./statements.ts";

/** Checks a project's log as it is read, in order. It needs no secret, so whoever doubts the server can run it. */
export class LogCheck {
  /** Those that have signed, in order. */
  readonly keys: string[] = [];
  /** The place after the last sound entry. */
  size = 0;
  readonly notices = new LogNotices();
  readonly #problems: AuditProblem[] = [];
  #head: string | null = null;
  #keyInOffice: string | undefined;
  /** The places of unsound entries since then, which are not reported as missing too. */
  #damaged = new Set<number>();
  #foreignKey: string | undefined;
  /** How many entries so far are about retention or holds. */
  #rules = 0;

  constructor(
    private readonly checkpoints: Checkpoint[],
    private readonly onSound: (entry: Entry, hash: string) => void = () => {},
  ) {}

  /** It throws at an entry from a later release, since no verdict could be trusted from there on. */
  add(row: LogRow): void {
    const entry = openSigned(Entry, row);
    const unknown = entry ? undefined : openSigned(AnyEntry, row);
    if (unknown && unknown.key === this.#keyInOffice) throw new InputError(fromLaterRelease(unknown));
    if (!entry) this.#unsound(row, "was changed or slipped in: its signature does not fit");
    else if (entry.sequence !== row.sequence || subjectOf(entry) !== row.subject)
      this.#unsound(row, "is filed under another place or trace than it names");
    else if (entry.key !== (this.#keyInOffice ?? entry.key)) this.#foreign(row, entry.key);
    else this.#follow(entry, sha256(row.statement));
  }

  #follow(entry: Entry, hash: string): void {
    const { sequence } = entry;
    if (sequence < this.size) {
      if (hash !== this.#head) this.#report("bad-seal", sequence, `The log has two signed entries ${sequence}.`);
      return;
    }
    if (sequence > this.size) this.#missing(sequence);
    else if (entry.previous !== this.#head)
      this.#report("rewritten-history", sequence, `Entry ${sequence} does not follow from the one before it.`);
    for (const { size, head, time } of this.checkpoints) {
      const message = `Entry ${sequence} is not the one that the checkpoint of ${time} ends on.`;
      if (size === sequence + 1 && head !== hash) this.#report("rewritten-history", sequence, message);
    }
    if (entry.type === "headwater.access/1") this.#checkRulesRead(entry);
    this.notices.add(entry);
    this.onSound(entry, hash);
    if (this.keys.at(-1) !== entry.key) this.keys.push(entry.key);
    this.#keyInOffice = entry.type === "headwater.key/1" ? entry.next : entry.key;
    this.#head = hash;
    this.size = sequence + 1;
    this.#damaged.clear();
  }

  /** An erasure or expiry says how many rules it went by. So one that was out of the log just then is found. */
  #checkRulesRead({ action, details: { rulesRead }, sequence }: Extract<Entry, { action: string }>): void {
    if (Object.values(RULE_ACTIONS).includes(action)) this.#rules++;
    if (typeof rulesRead !== "number" || rulesRead >= this.#rules) return;
    const message =
      `Entry ${sequence} (${action}) went by ${rulesRead} of the ${this.#rules} entries about retention and holds ` +
      "before it. The rest were out of the log at that time.";
    this.#report("hidden-rule", sequence, message);
  }

  /** Call it once, after the last row. */
  finish(): AuditProblem[] {
    this.#missing(Math.max(0, ...this.checkpoints.map(({ size }) => size)));
    for (const { key, time } of this.checkpoints) {
      const message = `The checkpoint of ${time} was signed by a key that signed nothing in this log: ${key}.`;
      if (!this.keys.includes(key)) this.#problems.push({ kind: "rewritten-history", message });
    }
    return this.#problems;
  }

  /** The entries from the last sound one up to this place. */
  #missing(before: number): void {
    const ends = [...[...this.#damaged].filter((at) => at >= this.size && at < before).sort((a, b) => a - b), before];
    let from = this.size;
    for (const end of ends) {
      const which = end - from === 1 ? `Entry ${from} is` : `Entries ${from} to ${end - 1} are`;
      if (end > from) this.#report("missing-seal", from, `${which} missing from the log.`);
      from = end + 1;
    }
  }

  /** Once for a whole stretch, which is what the loss of one handover leads to. */
  #foreign(row: LogRow, key: string): void {
    if (key === this.#foreignKey) this.#damaged.add(row.sequence);
    else this.#unsound(row, `and any like it were signed by a key that was not in office: ${key}`);
    this.#foreignKey = key;
  }

  #unsound({ sequence }: LogRow, fault: string): void {
    this.#damaged.add(sequence);
    this.#report("bad-seal", sequence, `Entry ${sequence} ${fault}.`);
  }

  #report(kind: AuditProblem["kind"], sequence: number, message: string): void {
    this.#problems.push({ kind, sequence, message });
  }
}
