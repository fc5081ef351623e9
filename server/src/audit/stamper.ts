// Has the log stamped by an outside authority. Each stamp covers the entries since the last, and is itself an entry.
import { merkleRoot, readStamp, SUBJECTS, signStatement } from "@headwater/audit";
import type { Store } from "@headwater/store";
import type { Logger } from "pino";
import type { Metrics } from "../metrics.ts";
import { inRounds } from "../privacy/duties.ts";
import { type Authority, AuthorityError, stampOf } from "./authority.ts";
import { BrokenChainError, type ChainCheck, WAY_ON } from "./chain-check.ts";
import type { SealLog } from "./seal-log.ts";

/** How often it looks for what is due, and so how soon a failure is tried again. */
const ROUND_MS = 30_000;
/** An export reads the hashes of all the entries under a stamp, so a long stretch gets several stamps. */
const MOST_ENTRIES = 20_000;
const STRAYS_LOOKED_PAST = 10;

export interface StampingOptions extends Authority {
  /** The least time between two stamps of one project. */
  everyMs: number;
}

export interface StampedLog {
  store: Store;
  sealLog: SealLog;
  chain: ChainCheck;
}

interface StamperParts {
  projects(): Promise<string[]>;
  logOf(project: string): StampedLog;
  metrics: Metrics;
  log: Logger;
}

/** A leader's duty. Nothing else waits for it. */
export function stamping(options: StampingOptions, parts: StamperParts): (signal: AbortSignal) => Promise<void> {
  const { projects, logOf, metrics, log } = parts;
  async function act(project: string, signal: AbortSignal): Promise<void> {
    try {
      while (await stampIfDue(logOf(project), options, signal)) metrics.timeStamps.inc({ result: "stamped" });
    } catch (error) {
      if (signal.aborted) return;
      metrics.timeStamps.inc({ result: "failed" });
      if (!(error instanceof AuthorityError || error instanceof BrokenChainError)) throw error;
      const cause = error instanceof BrokenChainError ? `${error.message} ${WAY_ON}` : error.message;
      log.error({ project }, `The log was not time-stamped, and that will be tried again. ${cause}`);
    }
  }
  return inRounds({ what: "Time stamping", everyMs: Math.min(options.everyMs, ROUND_MS), projects, act }, log);
}

/** True if it added a stamp. */
export async function stampIfDue(
  { store, sealLog, chain }: StampedLog,
  { everyMs, ...authority }: StampingOptions,
  signal: AbortSignal,
  mostEntries = MOST_ENTRIES,
): Promise<boolean> {
  const last = await lastStamp(store);
  const stamped = last?.covers.size ?? 0;
  const isBehind = last !== undefined && stamped - last.covers.from >= mostEntries;
  // Either way, so that a clock that was once ahead does not stop it.
  if (last && !isBehind && Math.abs(Date.now() - Date.parse(last.entry.time)) < everyMs) return false;
  if (!(await store.hashes.chain.hasNews(stamped))) return false;

  const sound = await chain.soundPart();
  const from = Math.max(stamped, sound.start);
  const size = Math.min(sound.size, from + mostEntries);
  if (size <= from) return false;
  const hashes = (await store.hashes.chain.links(from, size)).map(({ hash }) => hash);
  // A stamp over the wrong hashes could never be taken back.
  if (hashes.length !== size - from) throw new BrokenChainError(`Entries ${from} to ${size - 1} changed just now.`);
  const checkpoint = signStatement(await sealLog.signer(), {
    ...{ type: "headwater.checkpoint/1", project: store.project, time: new Date().toISOString() },
    ...{ size, head: hashes.at(-1), from, root: merkleRoot(hashes) },
  });
  const { token, time: stampedAt } = await stampOf(checkpoint.statement, authority, signal);

  let isKept = false;
  await sealLog.append(async () => {
    // Another process may have led meanwhile.
    isKept = (await lastStamp(store))?.entry.sequence === last?.entry.sequence;
    return isKept ? [{ draft: { type: "headwater.stamp/1", checkpoint, token, stampedAt } }] : [];
  });
  return isKept;
}

/** It looks past rows that were changed or slipped in, which are for the check of the chain to find. */
async function lastStamp(store: Store): Promise<ReturnType<typeof readStamp>> {
  const rows = await store.seals.newestUnder(SUBJECTS.stamps, Number.MAX_SAFE_INTEGER, STRAYS_LOOKED_PAST);
  const row = rows.find(readStamp);
  return row && readStamp(row);
}
