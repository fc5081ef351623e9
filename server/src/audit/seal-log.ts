import { setImmediate } from "node:timers/promises";
import {
  AnyEntry,
  type Draft,
  Entry,
  type FiledEntry,
  fromLaterRelease,
  keyChain,
  openSigned,
  readStatement,
  type Signer,
  SUBJECTS,
  sha256,
  signerOf,
  signStatement,
  subjectOf,
} from "@headwater/audit";
import { InputError, type LogRow, type Signed } from "@headwater/model";
import { type Store, StoreBusyError } from "@headwater/store";
import pLimit from "p-limit";

const MOST_TRIES = 20;
/** How many rows that were slipped in after the last true entry are looked past. */
const LOOKED_AT = 100;
/** Senders wait while this thread signs. */
const SIGNATURES_A_TURN = 50;

/** The log cannot be added to until an operator has seen to it. */
export class LogStuckError extends InputError {
  override name = "LogStuckError";
}

export interface Addition {
  draft: Draft;
  /** For a seal, its records in order. */
  records?: { spanId: string; digest: string }[];
  /** By default, the key in office. */
  signer?: Signer;
  /** By default, when it is signed. */
  time?: string;
}

interface Head {
  size: number;
  hash: string | null;
  signer: Signer;
  generation: number;
}

/**
 * Adds to a project's log. Any process may: the store takes only one entry at each place, so one that loses a race,
 * wakes from a long pause or has read from a replica that is behind, reads the log again and cannot fork it.
 */
export class SealLog {
  /** It never goes back, so entries that are removed while this process runs stay missing for a check to find. */
  #head: Head | undefined;
  /** Signing keys are derived from these, of which the last stands for the store's own. A new key comes from the first. */
  readonly #secrets: (string | undefined)[];
  readonly #inTurn = pLimit(1);

  constructor(
    private readonly store: Store,
    signingSecrets: string[],
  ) {
    this.#secrets = [...signingSecrets, undefined];
  }

  /** `compose` runs after the log has been read, and again whenever another process has got in first. */
  append(compose: (head: Head) => Promise<Addition[]> | Addition[]): Promise<void> {
    return this.#inTurn(() => this.#append(compose));
  }

  async checkpoint(): Promise<Signed> {
    await this.append(() => []);
    const { size, hash, signer } = this.#head as Head;
    return signStatement(signer, { type: "headwater.checkpoint/1", ...this.#heading(), size, head: hash });
  }

  /** The old key names the new one, and the new one accepts. Gives the new public key. */
  async rotate(by: string): Promise<string> {
    await this.append((head) => {
      const generation = head.generation + 1;
      const signer = this.#signer(this.#secrets[0], generation);
      const draft = { type: "headwater.key/1", next: signer.publicKey, generation } as const;
      const details = { next: signer.publicKey };
      return [
        { draft: { type: "headwater.access/1", action: "signing-key.rotate", by, details } },
        { draft },
        { draft, signer },
      ];
    });
    return (await this.signer()).publicKey;
  }

  /** The key in office. */
  async signer(): Promise<Signer> {
    await this.append(() => []);
    return (this.#head as Head).signer;
  }

  async #append(compose: (head: Head) => Promise<Addition[]> | Addition[]): Promise<void> {
    // Only a token that is known to be void gives way to another for the same place.
    let spent = { size: -1, tokens: 0 };
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const head = await this.#readHead();
      const opening = { type: "headwater.key/1", next: head.signer.publicKey, generation: 0 } as const;
      const additions: Addition[] = [...(head.size === 0 ? [{ draft: opening }] : []), ...(await compose(head))];
      if (additions.length === 0) return;
      if (spent.size !== head.size) spent = { size: head.size, tokens: 0 };
      const rows = await this.#rows(head, additions);
      const { signer = head.signer, draft } = additions[additions.length - 1];
      const isRival = (row: LogRow): boolean => isSignedBy(head.signer, row) || isSignedBy(signer, row);
      const insertion = await this.store.seals.insertOnce(rows, `${head.size}:${spent.tokens}`, isRival);
      if (insertion === "void") spent.tokens++;
      if (insertion === "void" || insertion === "lost") continue;
      // Ours may be only the start of a rival's insert, and no token guards a place within that.
      if (insertion === "followed") return void (await this.#readHead());
      const generation = draft.type === "headwater.key/1" ? draft.generation : head.generation;
      this.#head = { size: head.size + rows.length, hash: sha256(rows[rows.length - 1].statement), signer, generation };
      return;
    }
    throw new StoreBusyError("Other processes kept adding to the seal log first.");
  }

  async #rows(head: Head, additions: Addition[]): Promise<FiledEntry[]> {
    const heading = this.#heading();
    let previous = head.hash;
    const rows: FiledEntry[] = [];
    for (const { draft, records = [], signer = head.signer, time = heading.time } of additions) {
      const sequence = head.size + rows.length;
      const signed = signStatement(signer, { ...draft, ...heading, time, sequence, previous });
      previous = sha256(signed.statement);
      const [spanIds, digests] = [records.map(({ spanId }) => spanId), records.map(({ digest }) => digest)];
      rows.push({ ...signed, sequence, subject: subjectOf(draft), spanIds, digests });
      if (rows.length % SIGNATURES_A_TURN === 0) await setImmediate();
    }
    return rows;
  }

  #heading(): { project: string; time: string } {
    return { project: this.store.project, time: new Date().toISOString() };
  }

  async #readHead(): Promise<Head> {
    const known = this.#head;
    const rows = await this.store.seals.newest(known?.size ?? 0, LOOKED_AT);
    if (known && rows.length === 0) return known;
    // A handover may come between the two reads, and is then the newest entry that is known.
    const { handover, ...office } = await this.#office();
    const newestFirst = [...rows, ...(handover ? [handover] : [])].sort((a, b) => b.sequence - a.sequence);
    const last = newestFirst.find((row) => isSignedBy(office.signer, row));
    // It may mean something that this release would go against, such as another way of handing over.
    if (last && !readStatement(Entry, last.statement))
      throw new LogStuckError(fromLaterRelease(AnyEntry.parse(JSON.parse(last.statement))));
    const isHidden = rows.length === LOOKED_AT && (last?.sequence ?? -1) < rows[LOOKED_AT - 1].sequence;
    if (isHidden || (!last && !known && rows.length > 0))
      throw new LogStuckError(
        "The seal log ends in entries that the key in office did not sign, so nothing can be added.",
      );
    if (last && last.sequence >= (known?.size ?? 0))
      this.#head = { ...office, size: last.sequence + 1, hash: sha256(last.statement) };
    this.#head ??= { ...office, size: 0, hash: null };
    return this.#head;
  }

  async #office(): Promise<Pick<Head, "signer" | "generation"> & { handover?: LogRow }> {
    const latest = keyChain(await this.store.seals.filedUnder([SUBJECTS.keys])).at(-1);
    if (!latest) return { signer: this.#signer(this.#secrets[0], 0), generation: 0 };
    const { generation, next } = latest.entry;
    const signer = this.#secrets
      .map((secret) => this.#signer(secret, generation))
      .find((one) => one.publicKey === next);
    if (signer) return { signer, generation, handover: latest.row };
    throw new LogStuckError(
      `The seal log's key, ${next}, comes from none of this process's secrets. ` +
        "Add that secret to HEADWATER_SIGNING_SECRETS. If there is no such secret, the log was replaced.",
    );
  }

  #signer(secret: string | undefined, generation: number): Signer {
    return signerOf(this.store.key(`signing-key ${generation}`, secret).export());
  }
}

function isSignedBy({ publicKey }: Signer, row: LogRow): boolean {
  const entry = openSigned(AnyEntry, row);
  return entry?.key === publicKey && entry.sequence === row.sequence;
}
