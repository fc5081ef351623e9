import { Checkpoint } from "@headwater/audit";
import type { Store } from "@headwater/store";
import pLimit from "p-limit";
import type { SealLog } from "./seal-log.ts";

const LINKS_AT_ONCE = 20_000;
/** An old entry that is edited in place changes no count, so the whole log is read again this often. */
const TRUSTED_MS = 3_600_000;

/** Its message is a sentence that names the place. */
export class BrokenChainError extends Error {}

interface Checked {
  size: number;
  head: string;
  rows: number;
  since: number;
}

/**
 * Checks that the log is one unbroken chain of hashes. It ends on an entry that the key in office signed, which so
 * vouches for all the others. After the first time it reads only what is new, unless older rows have come or gone.
 */
export class ChainCheck {
  #checked: Checked | undefined;
  readonly #inTurn = pLimit(1);

  constructor(
    private readonly store: Store,
    private readonly log: SealLog,
  ) {}

  /** Gives the log's length, or throws a `BrokenChainError`. */
  soundSize(): Promise<number> {
    return this.#inTurn(async () => {
      const end = Checkpoint.parse(JSON.parse((await this.log.checkpoint()).statement));
      const known = await this.#stillChecked();
      // Counted first, so that a row which comes during the reading is noticed next time.
      const rows = await this.store.hashes.chain.rowsBefore(end.size);
      let { head } = known;
      for (let from = known.size; from < end.size; from += LINKS_AT_ONCE)
        head = await this.#follow(head, from, Math.min(from + LINKS_AT_ONCE, end.size));
      if (head !== end.head) throw new BrokenChainError(`Entry ${end.size - 1} is not the one that was signed.`);
      this.#checked = { size: end.size, head, rows, since: known.since };
      return end.size;
    });
  }

  async #stillChecked(): Promise<Checked> {
    const [known, now] = [this.#checked, Date.now()];
    const isFresh = known && now - known.since < TRUSTED_MS;
    if (isFresh && (await this.store.hashes.chain.rowsBefore(known.size)) === known.rows) return known;
    this.#checked = undefined;
    return { size: 0, head: "", rows: 0, since: now };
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
