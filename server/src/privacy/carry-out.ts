// What an erasure and the expiry of content have in common: a plan is logged, carried out, and its stand-ins sealed.
import { ERASED } from "@headwater/audit";
import { groupBy, type TraceRecord } from "@headwater/model";
import type { Doomed } from "@headwater/store";
import type { Addition, SealLog } from "../audit/seal-log.ts";
import { sealTraces } from "../audit/seal-traces.ts";
import type { Intake } from "../intake.ts";

const HASHES_AN_ENTRY = 1000;

export interface ErasingParts {
  intake: Intake;
  sealLog: SealLog;
  /** Has the runs of these traces analysed again. */
  announce(traceIds: string[]): Promise<void>;
}

export async function carryOut(
  { intake, sealLog, announce }: ErasingParts,
  doomed: Doomed[],
  notices: TraceRecord[] = [],
): Promise<void> {
  if (doomed.length === 0) return;
  const { store } = intake;
  const withStandIns = new Set(doomed.filter(({ standIn }) => standIn).map(({ traceId }) => traceId));
  const changed = await store.eraser.erase(doomed, intake.prepareOwn(notices), {
    // First, so that whatever becomes of the rows, a check knows what should be gone.
    beforeWriting: () => sealLog.append(() => erasureEntries(doomed)),
    // They keep their records' times of receipt, so the sealer would not come across them.
    afterWriting: () => sealTraces(store, sealLog, [...withStandIns]),
  });
  await announce(changed);
}

/** Finishes whatever a crash or a failure has cut short. */
export async function resume(
  { intake: { store }, sealLog, announce }: ErasingParts,
  signal?: AbortSignal,
): Promise<void> {
  const changed = await store.eraser.resume(signal);
  if (changed.length === 0) return;
  await announce(changed);
  await sealTraces(store, sealLog, changed);
}

function erasureEntries(doomed: Doomed[]): Addition[] {
  const records = doomed.flatMap(({ traceId, hash, level, standIn }) =>
    hash ? { trace: traceId, erased: standIn ? ERASED.everything : level, hash } : [],
  );
  const additions: Addition[] = [];
  for (const alike of groupBy(records, ({ trace, erased }) => trace + erased).values()) {
    const [{ trace, erased }] = alike;
    for (let from = 0; from < alike.length; from += HASHES_AN_ENTRY) {
      const hashes = alike.slice(from, from + HASHES_AN_ENTRY).map(({ hash }) => hash);
      additions.push({ draft: { type: "headwater.erasure/1", trace, erased, hashes } });
    }
  }
  return additions;
}
