import { setTimeout as sleep } from "node:timers/promises";
import { checkErasures, checkTrace, type HashedRecord, isRecentErasure } from "@headwater/audit";
import { type AuditProblem, damageWarning, plural, type RecordCheck } from "@headwater/model";
import type { Store } from "@headwater/store";

const TRACES_A_PAGE = 500;
const ERASURE_WAIT_MS = 20_000;
const PAUSE_MS = 500;

/** Checks the traces that follow that id against their seals. */
export async function checkRecords(store: Store, after: string): Promise<RecordCheck> {
  const traceIds = await store.hashes.tracesAfter(after, TRACES_A_PAGE);
  const next = traceIds.length === TRACES_A_PAGE ? traceIds[TRACES_A_PAGE - 1] : null;
  const { counts, problems } = await checkTraces(store, traceIds);
  const strays = after === "" ? await store.hashes.strays() : 0;
  if (strays > 0) {
    const message = `The store holds ${plural(strays, "record")} whose trace id is not 32 hex digits.`;
    problems.push({ kind: "slipped-in-record", message });
  }
  const damaged = after === "" ? store.damagedParts().length : 0;
  if (damaged > 0) problems.unshift({ kind: "damaged-store", message: damageWarning(damaged) });
  return { counts, problems, next };
}

export async function checkTraces(store: Store, traceIds: string[]): Promise<Omit<RecordCheck, "next">> {
  const deadline = performance.now() + ERASURE_WAIT_MS;
  let found = await lookAt(store, traceIds);
  // An erasure or retention may be at work on these very records. Tampering is still there once that is over.
  for (let mayChange = true; mayChange && found.problems.length > 0; ) {
    const restored = found.problems.flatMap(({ kind, traceId = "" }) => (kind === "restored-record" ? traceId : []));
    mayChange = restored.length > 0 && performance.now() < deadline && (await store.eraser.isOpen(restored));
    if (mayChange) await sleep(PAUSE_MS);
    found = await lookAt(store, traceIds);
  }
  return found;
}

async function lookAt(store: Store, traceIds: string[]): Promise<Omit<RecordCheck, "next">> {
  // Seals are read first, so that each covers only records that are there to be read.
  const entries = await store.seals.filedUnder(traceIds);
  const now = new Date();
  const isDeleting = entries.some((row) => isRecentErasure(row, now)) && (await store.eraser.isDeleting());
  const shadowed = await store.hashes.shadowed(traceIds);
  const records = new Map(traceIds.map((id): [string, HashedRecord[]] => [id, []]));
  for await (const page of store.hashes.of(traceIds, "all"))
    for (const record of page.records) records.get(record.traceId)?.push(record);

  const counts = { traces: traceIds.length, sealed: 0, unsealed: 0, erased: 0 };
  const problems: AuditProblem[][] = [];
  for (const [traceId, own] of records) {
    const filed = entries.filter(({ subject }) => subject === traceId);
    const checked = checkTrace(traceId, filed, own);
    for (const name of ["sealed", "unsealed", "erased"] as const) counts[name] += checked[name];
    problems.push(checked.problems, checkErasures(filed, own, { shadowed, isDeleting, now }));
  }
  const hidden = (await store.hashes.hidden(traceIds)).map(
    (traceId): AuditProblem => ({
      kind: "hidden-trace",
      traceId,
      message: `Trace ${traceId} is not filed under all its keys, so its run may be shown without it.`,
    }),
  );
  return { counts, problems: [...problems.flat(), ...hidden] };
}
