import type { KeyObject } from "node:crypto";
import { ERASED } from "@headwater/audit";
import type { Signed } from "@headwater/model";
import type { Scope } from "../engine/engine.ts";
import { recordHashes } from "../records/record-hashes.ts";
import type { RecordWriter } from "../records/record-writer.ts";
import type { StoredRecord } from "../records/stored-record.ts";
import type { StoredRun } from "../runs/run-membership.ts";
import { expiredLists, lastSeals, tracesBefore } from "./ages.ts";
import { allTexts, type Copy, type Doomed, deleteCopies, planErasure } from "./copies.ts";
import type { Fence } from "./fence.ts";
import { listOf, mutate, mutationsApplied, oldParts, outlast, piecesOf, unfinishedMutations } from "./mutations.ts";
import { deleteDerived, deleteOutdatedKeys, filedKeys } from "./side-tables.ts";
import { beginSweep, endSweep, hasEnded, NARROWING, openSweeps, type Sweep } from "./sweeps.ts";
import { admissible, checkNotErasedSince, erasedDigests, isRevision, tombstonesFor } from "./tombstones.ts";

const TRACES_AT_ONCE = 1000;

/** Each call takes at most 1,000 traces. Those that change anything give the traces whose runs must be analysed again. */
export interface Eraser {
  allTexts(): ReturnType<typeof allTexts>;
  plan(traceIds: string[], levelOf: (copy: Copy) => number): Promise<Doomed[]>;
  /** The notices are stored with the replacements, all or none. The old rows leave the disk later. */
  erase(doomed: Doomed[], notices: StoredRecord[], log?: ErasureLog): Promise<string[]>;
  /** `Store.write`. What it brings of erased records stays erased. */
  write(records: StoredRecord[]): Promise<void>;
  /** What `write` would store of these. */
  admissible(records: StoredRecord[]): Promise<StoredRecord[]>;
  /** Whether an erasure in one of these traces has begun and not ended. It may have been cut short. */
  isOpen(traceIds: string[]): Promise<boolean>;
  /** Whether ClickHouse has rows left to remove. */
  isDeleting(): Promise<boolean>;
  /** Whether all content that has expired is known to have left only what is structure today. */
  isNarrowed(): Promise<boolean>;
  markNarrowed(): Promise<void>;
  /** Deletes the records received before the time. */
  expire(traceIds: string[], time: bigint, signal?: AbortSignal): Promise<string[]>;
  /** Finishes those of the two that were cut short. It erases no further record. */
  resume(signal?: AbortSignal): Promise<string[]>;
  /** Resolves when all that has been deleted so far, by any process, is off the disk. */
  offDisk(signal?: AbortSignal): Promise<void>;
  /** For a write of what was derived from these runs. Throws an `OvertakenError` if they have been erased since. */
  unlessErased<Result>(runs: StoredRun[], write: () => Promise<Result>): Promise<Result>;
  /** Empties the lists of some traces' expired seals, and gives those traces. None, when no such list is left. */
  emptyExpiredLists(signal?: AbortSignal): Promise<string[]>;
  tracesBefore(time: bigint, page: Parameters<typeof tracesBefore>[2]): Promise<string[]>;
  lastSeals(traceIds: string[]): Promise<Signed[]>;
}

/** Both are called while the erasure is under way, so that a crash cannot hide it. */
interface ErasureLog {
  beforeWriting(): Promise<unknown>;
  afterWriting(): Promise<unknown>;
}

export function eraserIn(scope: Scope, writer: RecordWriter, fence: Fence, macKey: KeyObject): Eraser {
  const { engine, project } = scope;
  const applied = (signal?: AbortSignal): Promise<void> => mutationsApplied(engine, signal, ["records"]);

  const plan: Eraser["plan"] = (traceIds, levelOf) => planErasure(scope, macKey, traceIds, levelOf);

  async function begin(traceIds: string[]): Promise<Sweep> {
    // A user who lacks the grant to watch the work should learn so before it starts.
    await Promise.all([unfinishedMutations(engine), oldParts(engine)]);
    const sweep = await beginSweep(scope, traceIds);
    fence.raise(project);
    return sweep;
  }

  async function finish({ id, trace_ids: traceIds }: Sweep, doomed: Doomed[]): Promise<string[]> {
    let stamp = await afterWrites();
    await deleteCopies(scope, doomed);
    if (doomed.some(({ forgeries }) => forgeries > 0)) {
      // No replacement hides those, so until they are gone they can be analysed.
      await applied();
      stamp = await afterWrites();
    }
    const filed = await filedKeys(scope, traceIds);
    const summarised = await deleteDerived(scope, fence, filed);
    // Last, since they lead to the rest.
    await deleteOutdatedKeys(scope, filed, stamp);
    await endSweep(scope, id);
    return [...new Set([...traceIds, ...summarised])];
  }

  const finishAsTheyStand = async (sweep: Sweep): Promise<string[]> =>
    finish(sweep, await plan(sweep.trace_ids, () => ERASED.nothing));

  /** A stamp, once every write before it has ended. */
  async function afterWrites(): Promise<bigint> {
    const stamp = writer.writtenThrough() + 1n;
    await fence.cleared();
    return stamp;
  }

  return {
    allTexts: () => allTexts(scope),
    plan,

    async erase(doomed, notices, log) {
      const sweep = await begin([...new Set(doomed.map(({ traceId }) => traceId))]);
      await log?.beforeWriting();
      const replacements = doomed.flatMap(({ replacement }) => replacement ?? []);
      await fence.pass(async () => {
        // Another erasure may have taken the whole of a record since the plan was made.
        const { of } = await tombstonesFor(scope, replacements);
        const rows = doomed.flatMap(({ replacement, standIn }) =>
          replacement && of(replacement) < ERASED.everything ? [replacement, ...(standIn ? [standIn] : [])] : [],
        );
        await writer.write(project, [...rows, ...notices]);
      });
      await log?.afterWriting();
      return finish(sweep, doomed);
    },

    async write(given) {
      const records = given.some(isRevision) ? await admissible(scope, macKey, given) : given;
      const startedAt = performance.now();
      const hasErased = await writer.write(project, records);
      const wasSlow = fence.mayHaveMissed(performance.now() - startedAt);
      if (!wasSlow && !(hasErased && fence.shared)) return;
      // Before it counts as written, so that Kafka's offset stays behind until the text is gone again.
      const erased = await erasedDigests(scope, records);
      const traceIds = new Set(records.filter(({ digest }) => erased.has(digest)).map((record) => record.trace_id));
      for (const piece of piecesOf([...traceIds], TRACES_AT_ONCE)) {
        // An earlier try may have been the slow one, and have landed though its writer failed or died.
        const isBack = wasSlow || (await recordHashes(scope, macKey).shadowed(piece)).size > 0;
        if (isBack) await finishAsTheyStand(await begin(piece));
      }
    },

    admissible: (records) => admissible(scope, macKey, records),

    async isOpen(traceIds) {
      const asked = new Set(traceIds);
      return (await openSweeps(scope)).some((sweep) => sweep.trace_ids.some((id) => asked.has(id)));
    },
    isDeleting: async () => (await unfinishedMutations(engine)).length > 0,

    isNarrowed: () => hasEnded(scope, NARROWING),
    markNarrowed: () => endSweep(scope, NARROWING),

    async expire(traceIds, time, signal) {
      const sweep = await begin(traceIds);
      await mutate(scope, "records", `trace_id IN ${listOf(traceIds)} AND received_at < ${time}`);
      await applied(signal);
      return finish(sweep, []);
    },

    async resume(signal) {
      const changed: string[][] = [];
      for (const sweep of await openSweeps(scope)) {
        await applied(signal);
        changed.push(await finishAsTheyStand(sweep));
      }
      return changed.flat();
    },

    async offDisk(signal) {
      await mutationsApplied(engine, signal);
      await outlast(() => oldParts(engine), signal);
    },

    unlessErased: (runs, write) =>
      fence.pass(async (erasing) => {
        if (erasing.has(project)) await checkNotErasedSince(scope, runs);
        return write();
      }),

    async emptyExpiredLists(signal) {
      const traces = await expiredLists(scope);
      for (const piece of piecesOf(traces.flatMap(({ places }) => places)))
        await mutate(scope, "seals", `sequence IN (${piece.map(BigInt)})`, "UPDATE span_ids = [], digests = []");
      if (traces.length > 0) await mutationsApplied(engine, signal, ["seals"]);
      return traces.map(({ subject }) => subject);
    },

    tracesBefore: (time, page) => tracesBefore(scope, time, page),
    lastSeals: (traceIds) => lastSeals(scope, traceIds),
  };
}
