import { ERASED } from "@headwater/audit";
import type { Store, StoredTrace } from "@headwater/store";
import { sealTraces } from "../audit/seal-traces.ts";
import { accessDraft } from "./access-log.ts";
import { inBatches, runsOf, TRACES_AT_ONCE } from "./batches.ts";
import type { ErasingParts } from "./erase.ts";
import { holdOn, readRules } from "./rules.ts";

const DAY_MS = 86_400_000;
const BY = "retention";

type Part = "structure" | "content";
const nanos = (ms: number): bigint => BigInt(ms) * 1_000_000n;

/** One pass over a project. It first finishes any erasure that a crash cut short. */
export async function applyRetention(parts: ErasingParts, signal: AbortSignal): Promise<void> {
  const { store } = parts.intake;
  const resumed = await store.eraser.resume(signal);
  if (resumed.length > 0) await parts.announce(resumed);
  for (const part of ["structure", "content"] as const) {
    const days = (await readRules(store)).retention[`${part}Days`];
    if (days === null) continue;
    const cutoffMs = Math.max(0, Date.now() - days * DAY_MS);
    for (let after = "", more = true; more && !signal.aborted; ) {
      const ids = await store.eraser.tracesBefore(nanos(cutoffMs), { holding: part, after, most: TRACES_AT_ONCE });
      const runs = await runsOlderThan(store, ids, cutoffMs);
      const due = [...runs.values()].flat().filter(({ id }) => ids.includes(id));
      for (const batch of inBatches(due)) await expire(parts, { part, days, cutoffMs }, batch, runs, signal);
      more = ids.length === TRACES_AT_ONCE;
      after = ids[ids.length - 1];
    }
  }
}

/** A row's time of receipt is not sealed, so the seals must agree: a stray row can make a run younger, never older. */
async function runsOlderThan(store: Store, traceIds: string[], cutoffMs: number): Promise<Map<string, StoredTrace[]>> {
  const runs = await runsOf(store, traceIds);
  const sealedAt = await store.eraser.lastSealed([...runs.values()].flat().map(({ id }) => id));
  const isOld = ({ id, receivedAt }: StoredTrace): boolean =>
    receivedAt < nanos(cutoffMs) && (sealedAt.get(id) ?? cutoffMs) < cutoffMs;
  return new Map([...runs].filter(([, traces]) => traces.every(isOld)));
}

async function expire(
  { intake: { store }, sealLog, announce }: ErasingParts,
  { part, days, cutoffMs }: { part: Part; days: number; cutoffMs: number },
  traces: StoredTrace[],
  runs: Map<string, StoredTrace[]>,
  signal: AbortSignal,
): Promise<void> {
  const time = nanos(cutoffMs);
  let [traceIds, sequence]: [string[], number] = [[], 0];
  // The rules are read again in the log's own turn, so that none that was set before these entries is missed.
  await sealLog.append(async ({ size }) => {
    const { retention, holds } = await readRules(store);
    const isFree = (run: StoredTrace[]): boolean => retention[`${part}Days`] === days && !holdOn(store, holds, run);
    const free = new Set([...runs].filter(([, run]) => isFree(run)).map(([id]) => id));
    [traceIds, sequence] = [traces.filter(({ runId }) => free.has(runId)).map(({ id }) => id), size];
    if (traceIds.length === 0) return [];
    const expiries =
      part === "structure" ? traceIds.map((trace) => ({ type: "headwater.expiry/1", trace }) as const) : [];
    return [accessDraft(BY, `expiry.${part}`, { days, traceIds }), ...expiries].map((draft) => ({ draft }));
  });
  if (traceIds.length === 0) return;

  if (part === "structure") {
    await announce(await store.eraser.expire(traceIds, { time, sequence }, signal));
    // A record that came at the last moment has outlived its seal.
    return void (await sealTraces(store, sealLog, traceIds));
  }
  const doomed = await store.eraser.plan(traceIds, (copy) =>
    BigInt(copy.received_at) < time ? ERASED.content : ERASED.nothing,
  );
  if (doomed.length > 0) await announce(await store.eraser.erase(doomed, []));
}
