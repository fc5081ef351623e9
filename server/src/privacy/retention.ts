import { Entry, ERASED, openSigned } from "@headwater/audit";
import type { Store, StoredTrace } from "@headwater/store";
import { sealTraces } from "../audit/seal-traces.ts";
import { trustedKeys } from "../audit/trusted-keys.ts";
import { inBatches } from "../in-batches.ts";
import { accessDraft } from "./access-log.ts";
import { ERASED_AT_ONCE, runsOf, TRACES_AT_ONCE } from "./batches.ts";
import { carryOut, type ErasingParts, resume } from "./carry-out.ts";
import { holdOn, readRules } from "./rules.ts";
import { forgetTriageNames } from "./triage-names.ts";

const DAY_MS = 86_400_000;
const BY = "retention";

type Part = "structure" | "content";
const nanos = (ms: number): bigint => BigInt(ms) * 1_000_000n;

/** One pass over a project. It first finishes any erasure that a crash cut short. */
export async function applyRetention(parts: ErasingParts, signal: AbortSignal): Promise<void> {
  const { store } = parts.intake;
  await resume(parts, signal);
  for (const part of ["structure", "content"] as const) {
    const days = (await readRules(store)).retention[`${part}Days`];
    if (days === null) continue;
    const cutoffMs = Math.max(0, Date.now() - days * DAY_MS);
    const expireDue = async (ids: string[]): Promise<void> => {
      const runs = await runsOlderThan(store, ids, cutoffMs);
      const due = [...runs.values()].flat().filter(({ id }) => ids.includes(id));
      for (const batch of inBatches(due, ERASED_AT_ONCE))
        await expire(parts, { part, days, cutoffMs }, batch, runs, signal);
    };
    for await (const ids of tracesBefore(store, cutoffMs, part, signal)) await expireDue(ids);
    await forgetTriageNames(store, (_, at) => at < nanos(cutoffMs));
    if (part === "content") await narrowRemains(store, expireDue, signal);
  }
  // Last, since a record that no list names can be sealed again, and would then be missed once it was deleted.
  while (!signal.aborted) {
    const traceIds = await store.eraser.emptyExpiredLists(signal);
    if (traceIds.length === 0) return;
    // A record has outlived its seal if it came at the last moment, or was put on hold after a pass was cut short.
    await sealTraces(store, parts.sealLog, traceIds, { spared: true });
  }
}

async function* tracesBefore(
  store: Store,
  ms: number,
  holding: Part | "remains",
  signal: AbortSignal,
): AsyncGenerator<string[]> {
  for (let after = ""; !signal.aborted; ) {
    const ids = await store.eraser.tracesBefore(nanos(ms), { holding, after, most: TRACES_AT_ONCE });
    yield ids;
    if (ids.length < TRACES_AT_ONCE) return;
    after = ids[ids.length - 1];
  }
}

/** Content that expired under an earlier release has left more than may stay today. It is looked for until none is found. */
async function narrowRemains(
  store: Store,
  expireDue: (traceIds: string[]) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  if (await store.eraser.isNarrowed()) return;
  let found = 0;
  for await (const ids of tracesBefore(store, Date.now(), "remains", signal)) {
    const traces = (await store.findTraces(ids)).filter(({ id }) => ids.includes(id));
    const outdated = new Set<string>();
    for (const batch of inBatches(traces, ERASED_AT_ONCE)) {
      const doomed = await store.eraser.plan(
        batch.map(({ id }) => id),
        () => ERASED.content,
      );
      for (const { traceId, standIn } of doomed) if (standIn) outdated.add(traceId);
    }
    found += outdated.size;
    await expireDue([...outdated]);
  }
  if (found === 0 && !signal.aborted) await store.eraser.markNarrowed();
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
  parts: ErasingParts,
  { part, days, cutoffMs }: { part: Part; days: number; cutoffMs: number },
  traces: StoredTrace[],
  runs: Map<string, StoredTrace[]>,
  signal: AbortSignal,
): Promise<void> {
  const {
    intake: { store },
    sealLog,
    announce,
  } = parts;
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
  await carryOut(parts, doomed);
}
