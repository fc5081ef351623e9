import { Entry, ERASED, openSigned } from "@headwater/audit";
import type { Store, StoredTrace } from "@headwater/store";
import { sealTraces } from "../audit/seal-traces.ts";
import { trustedKeys } from "../audit/trusted-keys.ts";
import { inBatches } from "../in-batches.ts";
import { accessDraft } from "./access-log.ts";
import { ERASED_AT_ONCE, runsOf, TRACES_AT_ONCE } from "./batches.ts";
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
      for (const batch of inBatches(due, ERASED_AT_ONCE))
        await expire(parts, { part, days, cutoffMs }, batch, runs, signal);
      more = ids.length === TRACES_AT_ONCE;
      after = ids[ids.length - 1];
    }
  }
  // Last, since a record that no list names can be sealed again, and would then be missed once it was deleted.
  while (!signal.aborted) {
    const traceIds = await store.eraser.emptyExpiredLists(signal);
    if (traceIds.length === 0) return;
    // A record has outlived its seal if it came at the last moment, or was put on hold after a pass was cut short.
    await sealTraces(store, parts.sealLog, traceIds);
  }
}

/** A row's time of receipt is not sealed, so the seals must agree: a stray row can make a run younger, never older. */
async function runsOlderThan(store: Store, traceIds: string[], cutoffMs: number): Promise<Map<string, StoredTrace[]>> {
  const runs = await runsOf(store, traceIds);
  const sealedAt = await lastSealed(
    store,
    [...runs.values()].flat().map(({ id }) => id),
  );
  const isOld = ({ id, receivedAt }: StoredTrace): boolean =>
    receivedAt < nanos(cutoffMs) && (sealedAt.get(id) ?? cutoffMs) < cutoffMs;
  return new Map([...runs].filter(([, traces]) => traces.every(isOld)));
}

/** In milliseconds. A trace whose last seal is unsound has no time, or a changed date could have it deleted. */
async function lastSealed(store: Store, traceIds: string[]): Promise<Map<string, number>> {
  const seals = await store.eraser.lastSeals(traceIds);
  const keys = new Set((await trustedKeys(store)).map(({ entry }) => entry.next));
  const times = new Map<string, number>();
  for (const seal of seals.map((row) => openSigned(Entry, row)))
    if (seal?.type === "headwater.seal/1" && keys.has(seal.key)) times.set(seal.trace, Date.parse(seal.time));
  return times;
}

async function expire(
  { intake: { store }, sealLog, announce }: ErasingParts,
  { part, days, cutoffMs }: { part: Part; days: number; cutoffMs: number },
  traces: StoredTrace[],
  runs: Map<string, StoredTrace[]>,
  signal: AbortSignal,
): Promise<void> {
  const time = nanos(cutoffMs);
  let traceIds: string[] = [];
  // The rules are read again in the log's own turn, so that none that was set before these entries is missed.
  await sealLog.append(async () => {
    const { retention, holds, rulesRead } = await readRules(store);
    const isFree = (run: StoredTrace[]): boolean => retention[`${part}Days`] === days && !holdOn(store, holds, run);
    const free = new Set([...runs].filter(([, run]) => isFree(run)).map(([id]) => id));
    traceIds = traces.filter(({ runId }) => free.has(runId)).map(({ id }) => id);
    if (traceIds.length === 0) return [];
    const expiries =
      part === "structure" ? traceIds.map((trace) => ({ type: "headwater.expiry/1", trace }) as const) : [];
    return [accessDraft(BY, `expiry.${part}`, { days, traceIds, rulesRead }), ...expiries].map((draft) => ({ draft }));
  });
  if (traceIds.length === 0) return;

  if (part === "structure") return announce(await store.eraser.expire(traceIds, time, signal));
  const doomed = await store.eraser.plan(traceIds, (copy) =>
    BigInt(copy.received_at) < time ? ERASED.content : ERASED.nothing,
  );
  if (doomed.length > 0) await announce(await store.eraser.erase(doomed, []));
}
