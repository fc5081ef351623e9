import {
  ACKNOWLEDGE_BREAK,
  Checkpoint,
  Entry,
  type KnownBreak,
  knownBreakIn,
  readStatement,
  sha256,
} from "@headwater/audit";
import type { Store } from "@headwater/store";
import pLimit from "p-limit";
import type { SealLog } from "./seal-log.ts";

const LINKS_AT_ONCE = 20_000;
/** An old entry that is edited in place changes no count, so the whole log is read again this often. */
const TRUSTED_MS = 3_600_000;

/** Its message is a sentence that names the place. */
export class BrokenChainError extends Error {}

export const WAY_ON = "If the log cannot be restored, an admin can go on with `headwater audit acknowledge`.";

/** The entries from `start` up to `size` are one chain. */
export interface SoundPart {
  start: number;
  size: number;
  /** It is acknowledged in the entry before `start`. */
  knownBreak?: KnownBreak;
}

interface Checked extends SoundPart {
  head: string;
  rows: number;
  since: number;
}

/**
 * Checks that the log is one unbroken chain of hashes, from its start or from the last acknowledged break. It ends on an
 * entry that the key in office signed, which so vouches for all the others, and for the acknowledgement. After the first
 * time it reads only what is new, unless older rows have come or gone.
 */
export class ChainCheck {
  #checked: Checked | undefined;
  readonly #inTurn = pLimit(1);

  constructor(
    private readonly store: Store,
    private readonly log: SealLog,
  ) {}

  /** It reaches to the log's end, or this throws a `BrokenChainError`. */
  soundPart(): Promise<SoundPart> {
    return this.#inTurn(async () => {
      const end = Checkpoint.parse(JSON.parse((await this.log.checkpoint()).statement));
      const known = await this.#pastBreaks(await this.#stillChecked(), end.size);
      // Counted first, so that a row which comes during the reading is noticed next time.
      const rows = await this.store.hashes.chain.rowsBefore(end.size);
      let { head } = known;
      for (let from = known.size; from < end.size; from += LINKS_AT_ONCE)
        head = await this.#follow(head, from, Math.min(from + LINKS_AT_ONCE, end.size));
      if (head !== end.head) throw new BrokenChainError(`Entry ${end.size - 1} is not the one that was signed.`);
      this.#checked = { ...known, size: end.size, head, rows };
      return { start: known.start, size: end.size, knownBreak: known.knownBreak };
    });
  }

  /** Has the chain start anew, after a signed entry that names the break. Null, and nothing is added, if there is none. */
  async acknowledge(by: string, reason: string): Promise<KnownBreak | null> {
    // Another process may have found an edit that this one's last reading came too early for.
    this.#checked = undefined;
    try {
      await this.soundPart();
      return null;
    } catch (error) {
      if (!(error instanceof BrokenChainError)) throw error;
      const details = { problem: error.message, reason };
      await this.log.append(() => [{ draft: { type: "headwater.access/1", action: ACKNOWLEDGE_BREAK, by, details } }]);
      return (await this.soundPart()).knownBreak ?? null;
    }
  }

  async #pastBreaks(known: Checked, end: number): Promise<Checked> {
    const row = await this.store.hashes.chain.lastAcknowledgement(known.size, end);
    if (!row) return known;
    const knownBreak = knownBreakIn(readStatement(Entry, row.statement));
    if (knownBreak?.entry !== row.sequence)
      throw new BrokenChainError(`Entry ${row.sequence} was changed or slipped in.`);
    const start = row.sequence + 1;
    return { ...known, start, size: start, head: sha256(row.statement), knownBreak };
  }

  async #stillChecked(): Promise<Checked> {
    const [known, now] = [this.#checked, Date.now()];
    const isFresh = known && now - known.since < TRUSTED_MS;
    if (isFresh && (await this.store.hashes.chain.rowsBefore(known.size)) === known.rows) return known;
    this.#checked = undefined;
    return { start: 0, size: 0, head: "", rows: 0, since: now };
  }

  /** Gives the hash of the last. */
  async #follow(before: string, from: number, to: number): Promise<string> {
    const links = await this.store.hashes.chain.links(from, to);
    let head = before;
    for (let place = from; place < to; place++) {
      const [link, next] = [links[place - from], links[place - from + 1]];
      if (link?.sequence !== place) throw new BrokenChainError(`Entry ${place} is missing from the log.`);
      if (next?.sequence === place) throw new BrokenChainError(`The log is forked: it has two entries ${place}.`);
      if (link.previous !== head) throw new BrokenChainError(`Entry ${place} does not follow from the one before it.`);
      head = link.hash;
    }
    return head;
  }
}
