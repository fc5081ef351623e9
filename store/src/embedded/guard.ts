// No statement's outcome is given until all that it wrote or could have read is in the snapshot. When the disk fails,
// the tables go back to the snapshot, and the engine only reads until the disk takes a write again.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Session } from "chdb";
import pLimit from "p-limit";
import { StoreUnavailableError } from "../engine/engine-errors.ts";
import { writeFailure } from "./directory.ts";
import { checkWritten, excuseFailedWrites } from "./failed-writes.ts";
import { type Lane, openSessions, rethrow, type Sessions } from "./sessions.ts";
import { Snapshot } from "./snapshot.ts";

const PAUSE_MS = 500;
/** A quota can leave room for the probe, and still fail the same merge each time. Then the pause doubles. */
const LONGEST_PAUSE_MS = 30_000;
const RELAPSE_MS = 2000;

export class DiskFaultError extends StoreUnavailableError {
  constructor() {
    super("A write to the store's disk failed, so it takes no more for now. The server's log gives the cause.");
  }
}

interface Opening {
  sessions: Sessions;
  readsOnly: boolean;
  /** The statements under way, which its closing waits for. */
  busy: Set<Promise<unknown>>;
}

export type Statement<Result> = (session: Session) => Promise<Result>;

export class Guard {
  readonly #snapshot: Snapshot;
  readonly #updates = pLimit(1);
  readonly #closing = new AbortController();
  #opening: Promise<Opening | undefined> = Promise.resolve(undefined);
  #recovery: Promise<void> | undefined;
  #recovered = { at: Number.NEGATIVE_INFINITY, pauseMs: PAUSE_MS };

  private constructor(
    private readonly path: string,
    private readonly onFault: (cause: Error) => void,
  ) {
    this.#snapshot = new Snapshot(path);
  }

  static async open(path: string, onFault: (cause: Error) => void): Promise<Guard> {
    const guard = new Guard(path, onFault);
    const failure = await writeFailure(path);
    guard.#opening = guard.#open(failure !== undefined, "keep");
    await guard.#opening;
    if (failure) guard.#recoverFrom(failure);
    return guard;
  }

  async write<Result>(lane: Lane, statement: Statement<Result>): Promise<Result> {
    if (this.#recovery) throw new DiskFaultError();
    return this.#run(lane, statement);
  }

  /** One that may have seen what was then rolled back is run again. */
  read<Result>(lane: Lane, statement: Statement<Result>): Promise<Result> {
    return this.#run(lane, statement).catch((error) => {
      if (error instanceof DiskFaultError) return this.#run(lane, statement);
      throw error;
    });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#recovery;
    await shut(await this.#opening);
    // A merge may have ended since the last check. If the disk fails now, the next start puts the tables back.
    await this.#snapshot
      .restore("drop")
      .then(() => this.#snapshot.discard())
      .catch(this.onFault);
  }

  async #run<Result>(lane: Lane, statement: Statement<Result>): Promise<Result> {
    const awaited = this.#opening;
    const opening = await awaited;
    if (!opening || awaited !== this.#opening) throw new DiskFaultError();
    const session = opening.sessions[lane];
    const secure = async (): Promise<void> => {
      try {
        await this.#snapshot.update((paths) => checkWritten(session, paths));
      } catch (cause) {
        this.#recoverFrom(cause as Error);
      }
    };
    const done = statement(session)
      .catch(async (error) => {
        // What a failed statement had written stays in the session, and would open the next result.
        await session.queryAsync("SELECT 1").catch(() => {});
        rethrow(error);
      })
      .finally(async () => {
        if (opening.readsOnly) return;
        await this.#updates(() => (awaited === this.#opening ? secure() : undefined));
        if (awaited !== this.#opening) throw new DiskFaultError();
      });
    opening.busy.add(done);
    return done.finally(() => opening.busy.delete(done));
  }

  #recoverFrom(cause: Error): void {
    this.#recovery = this.#recover(cause).finally(() => {
      this.#recovery = undefined;
    });
  }

  async #recover(cause: Error): Promise<void> {
    const hasRelapsed = performance.now() - this.#recovered.at < RELAPSE_MS;
    let [opening, failure] = await Promise.all([this.#reopen(true), writeFailure(this.path)]);
    this.onFault(failure ?? cause);
    let pauseMs = hasRelapsed && !failure ? longer(this.#recovered.pauseMs) : PAUSE_MS;
    const { signal } = this.#closing;
    while (opening?.readsOnly !== false && (await sleep(pauseMs, true, { signal }).catch(() => false))) {
      failure = await writeFailure(this.path);
      if (!failure || !opening) opening = await this.#reopen(failure !== undefined);
      if (!opening) pauseMs = longer(pauseMs);
    }
    this.#recovered = { at: performance.now(), pauseMs };
  }

  /** Gives nothing if the disk is too far gone for that. */
  #reopen(readsOnly: boolean): Promise<Opening | undefined> {
    this.#opening = this.#opening
      .then(shut)
      .then(() => this.#open(readsOnly, "drop"))
      .catch((cause) => void this.onFault(cause));
    return this.#opening;
  }

  /** The engine takes a read that fails for a broken part. So it is believed only when it says the same twice. */
  async #open(readsOnly: boolean, newerParts: "drop" | "keep", unloadedBefore: string[] = []): Promise<Opening> {
    await this.#snapshot.restore(newerParts);
    const opening: Opening = { sessions: await openSessions(this.path, readsOnly), readsOnly, busy: new Set() };
    let isSound = false;
    try {
      const unloaded = await this.#snapshot.afterLoading();
      isSound = unloaded.length === 0 || isDeepStrictEqual(unloaded, unloadedBefore);
      if (isSound) return opening;
      unloadedBefore = unloaded;
    } finally {
      if (!isSound) await shut(opening);
    }
    return this.#open(readsOnly, newerParts, unloadedBefore);
  }
}

const longer = (pauseMs: number): number => Math.min(2 * pauseMs, LONGEST_PAUSE_MS);

async function shut(opening: Opening | undefined): Promise<void> {
  if (!opening) return;
  await Promise.allSettled(opening.busy);
  await excuseFailedWrites(opening.sessions.writer).finally(opening.sessions.close);
}
