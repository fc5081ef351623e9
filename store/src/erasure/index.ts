import { type KeyObject, randomUUID } from "node:crypto";
import type { Signed } from "@headwater/model";
import { jsonRows, type Scope, select } from "../engine.ts";
import type { RecordWriter } from "../record-writer.ts";
import type { StoredRun } from "../run-membership.ts";
import type { StoredRecord } from "../stored-record.ts";
import { expiredLists, lastSeals, tracesBefore } from "./ages.ts";
import { allTexts, type Copy, type Doomed, deleteCopies, planErasure } from "./copies.ts";
import type { Fence } from "./fence.ts";
import { listOf, mutate, oldParts, outlast, piecesOf, unfinishedMutations } from "./mutations.ts";
import { deleteDerived, deleteOutdatedKeys, filedKeys } from "./side-tables.ts";
import { checkNotErasedSince } from "./tombstones.ts";

/** Each call takes at most 1,000 traces. Those that change anything give the traces whose runs must be analysed again. */
export interface Eraser {
  allTexts(): ReturnType<typeof allTexts>;
  plan(traceIds: string[], levelOf: (copy: Copy, isAuthentic: boolean) => number): Promise<Doomed[]>;
  /** The notices are stored with the replacements, all or none. The old rows leave the disk later. */
  erase(doomed: Doomed[], notices: StoredRecord[]): Promise<string[]>;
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

interface Sweep {
  id: string;
  trace_ids: string[];
}

export function eraserIn(scope: Scope, writer: RecordWriter, fence: Fence, macKey: KeyObject): Eraser {
  const { engine, project } = scope;
  const applied = (signal?: AbortSignal): Promise<void> => outlast(() => unfinishedMutations(engine), signal);

  const plan: Eraser["plan"] = (traceIds, levelOf) => planErasure(scope, macKey, traceIds, levelOf);

  async function begin(traceIds: string[]): Promise<Sweep> {
    // A user who lacks the grant to watch the work should learn so before it starts.
    await Promise.all([unfinishedMutations(engine), oldParts(engine)]);
    const sweep = { id: randomUUID(), trace_ids: traceIds };
    await engine.insert("sweeps", jsonRows([{ project, ...sweep, done: 0 }]));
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
    await engine.insert("sweeps", jsonRows([{ project, id, done: 1 }]));
    return [...new Set([...traceIds, ...summarised])];
  }

  /** A stamp, once every write before it has ended. */
  async function afterWrites(): Promise<bigint> {
    const stamp = writer.writtenThrough() + 1n;
    await fence.cleared();
    return stamp;
  }

  return {
    allTexts: () => allTexts(scope),
    plan,

    async erase(doomed, notices) {
      const sweep = await begin([...new Set(doomed.map(({ traceId }) => traceId))]);
      await writer.write(project, [...doomed.flatMap(({ replacement }) => replacement ?? []), ...notices]);
      return finish(sweep, doomed);
    },

    async expire(traceIds, time, signal) {
      const sweep = await begin(traceIds);
      await mutate(scope, "records", `trace_id IN ${listOf(traceIds)} AND received_at < ${time}`);
      await applied(signal);
      return finish(sweep, []);
    },

    async resume(signal) {
      const sql = "SELECT id, trace_ids FROM sweeps FINAL WHERE project = {project:String} AND NOT done";
      const changed: string[][] = [];
      for (const sweep of await select<Sweep>(engine, sql, { project })) {
        await applied(signal);
        const doomed = await plan(sweep.trace_ids, ({ erased }, isAuthentic) => (isAuthentic ? erased : 0));
        changed.push(await finish(sweep, doomed));
      }
      return changed.flat();
    },

    async offDisk(signal) {
      await applied(signal);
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
      if (traces.length > 0) await applied(signal);
      return traces.map(({ subject }) => subject);
    },

    tracesBefore: (time, page) => tracesBefore(scope, time, page),
    lastSeals: (traceIds) => lastSeals(scope, traceIds),
  };
}
