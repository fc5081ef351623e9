import { ERASED, isStandIn } from "@headwater/audit";
import {
  ATTR,
  type Erasure,
  type ErasureNotice,
  type ErasureRequest,
  EXPERIMENT,
  InputError,
  isClaimed,
  isErasureNotice,
  type JsonObject,
  noticeRecord,
  OPINION,
  oneLine,
  type TraceRecord,
} from "@headwater/model";
import type { Copy, Doomed, Level, Store, StoredTrace } from "@headwater/store";
import { inBatches } from "../in-batches.ts";
import type { Intake } from "../intake.ts";
import { accessDraft } from "./access-log.ts";
import { ERASED_AT_ONCE, namedRun, runsOf } from "./batches.ts";
import { carryOut, type ErasingParts, resume } from "./carry-out.ts";
import { type Finder, wholeMention } from "./mentions.ts";
import { holdOn, type Rules, readRules, tokenOf } from "./rules.ts";
import { findSubject, type Sightings, subjectFinder } from "./subject.ts";
import { forgetTriageNames } from "./triage-names.ts";

const MOST_LISTED = 100;

interface Target {
  what: ErasureNotice["what"];
  /** With how many records each has, roughly. */
  traces: { id: string; records: number }[];
  levelOf(copy: Copy): Level;
  finder?: Finder;
  found?: Pick<Sightings, "matches" | "passedOver" | "tied">;
}

/** It resolves only when the text is off the disk. If it is cut short, the same request finishes the work. */
export async function erase(parts: ErasingParts, request: ErasureRequest, by: string): Promise<Erasure> {
  const { intake, sealLog } = parts;
  const { store } = intake;
  const { subject, reason = "", confirm = false } = request;
  const target = subject ? await subjectTarget(intake, subject, reason) : await runTarget(store, request);
  const traceIds = target.traces.map(({ id }) => id);
  const runs = await runsOf(store, traceIds);
  const runOfTrace = new Map([...runs.values()].flat().map(({ id, runId }) => [id, runId]));
  const log = (action: string, details: JsonObject) => [
    {
      draft: accessDraft(by, action, {
        what: target.what,
        ...(subject && { subject: tokenOf(store, subject) }),
        ...details,
      }),
    },
  ];

  let begun = 0;
  if (!confirm) await checkNotHeld(store, runs);
  else {
    // An empty log gets its opening entry here, so that the next entry's place is the log's size.
    await sealLog.signer();
    // In the log's own turn, so that a hold is either before the erasure and stops it, or after it.
    await sealLog.append(async ({ size }) => {
      begun = size;
      const { rulesRead } = await checkNotHeld(store, runs);
      return log("erasure.begin", { traces: traceIds.length, traceIds: traceIds.slice(0, MOST_LISTED), rulesRead });
    });
  }

  // First too, since a request that is repeated after a crash may no longer find the subject, and so these runs.
  if (confirm && subject) await eraseQuoters(parts, [...runs.values()].flat());
  const counts = { content: 0, everything: 0, forged: 0 };
  for (const batch of inBatches(target.traces, ERASED_AT_ONCE)) {
    const ids = batch.map(({ id }) => id);
    const doomed = await store.eraser.plan(ids, target.levelOf);
    for (const { level, hash, forgeries } of doomed) {
      if (hash) counts[level === ERASED.content ? "content" : "everything"]++;
      counts.forged += forgeries;
    }
    if (!confirm) continue;
    await carryOut(parts, doomed, noticesOf(doomed, { what: target.what, by, reason }, runOfTrace, target.finder));
    if (!doomed.some(({ level }) => level === ERASED.everything)) continue;
    // An erasure of content that ran at the same time may have made stand-ins for these records.
    const ofStandIn = (copy: Copy): Level => (isStandIn(copy) ? target.levelOf(copy) : ERASED.nothing);
    await eraseLeftovers(parts, ids, ofStandIn);
  }
  if (confirm) {
    await eraseQuoters(parts, [...runs.values()].flat());
    const { finder } = target;
    if (finder) await forgetTriageNames(store, (name) => Boolean(wholeMention(finder, name)));
    // Even with nothing found, since an earlier try may have been cut short.
    await resume(parts);
    await store.eraser.offDisk();
    await sealLog.append(() => log("erasure.finish", { ...counts, begun }));
  }
  const runIds = [...runs.keys()].sort().slice(0, MOST_LISTED);
  // What has been erased is not quoted.
  const matches = confirm
    ? undefined
    : target.found?.matches.map((one) => ({ runId: runOfTrace.get(one.traceId) ?? one.traceId, ...one }));
  const damagedParts = store.damagedParts().length || undefined;
  return { done: confirm, runs: runs.size, runIds, ...counts, ...target.found, matches, damagedParts };
}

/** An opinion or an experiment may quote any record of its run, and may have been stored since the erasure was planned. */
async function eraseQuoters(parts: ErasingParts, traces: StoredTrace[]): Promise<void> {
  const levelOf = (copy: Copy): Level => (mayQuote(copy) ? ERASED.content : ERASED.nothing);
  for (const batch of inBatches(traces, ERASED_AT_ONCE))
    await eraseLeftovers(
      parts,
      batch.map(({ id }) => id),
      levelOf,
    );
}

/** It passes over what has been erased already, and leaves no notice of its own. */
async function eraseLeftovers(parts: ErasingParts, traceIds: string[], levelOf: Target["levelOf"]): Promise<void> {
  const doomed = await parts.intake.store.eraser.plan(traceIds, levelOf);
  await carryOut(
    parts,
    doomed.filter(({ replacement }) => replacement),
  );
}

const mayQuote = ({ annotation, structure }: Copy): boolean =>
  annotation && [OPINION, EXPERIMENT].some((name) => structure.includes(`"${name}"`));

async function runTarget(store: Store, { run = "", everything }: ErasureRequest): Promise<Target> {
  const { traceIds } = await namedRun(store, run);
  const level = everything ? ERASED.everything : ERASED.content;
  return {
    what: everything ? "everything" : "content",
    traces: [...(await runsOf(store, traceIds)).values()].flat(),
    levelOf: (copy) => (isOwnNotice(copy) ? ERASED.nothing : level),
  };
}

function isOwnNotice({ annotation, structure }: Copy): boolean {
  try {
    const record = annotation && JSON.parse(structure);
    return record && isErasureNotice(record) && !isClaimed(record);
  } catch {
    return false;
  }
}

async function subjectTarget(intake: Intake, subject: string, reason: string): Promise<Target> {
  const finder = subjectFinder(intake, subject);
  if (finder.suspects(reason))
    throw new InputError("The reason is kept with each run, so it must not mention the subject.");
  const { levelOf, records, ...found } = await findSubject(intake.store, finder);
  return {
    what: "subject",
    traces: [...records].map(([id, count]) => ({ id, records: count })),
    levelOf,
    finder,
    found,
  };
}

async function checkNotHeld(store: Store, runs: Map<string, StoredTrace[]>): Promise<Rules> {
  const rules = await readRules(store);
  for (const [runId, traces] of runs) {
    const hold = holdOn(store, rules.holds, traces);
    if (!hold) continue;
    throw new InputError(
      `Nothing was erased: ${hold.traceIds ? `run ${oneLine(runId, 80)}` : "the project"} is under legal hold ${hold.id}, ` +
        `placed by ${hold.by} at ${hold.time} (${oneLine(hold.reason, 200)}).`,
    );
  }
  return rules;
}

/** One for each trace that changes now. In a repeat, the others have theirs. */
function noticesOf(
  doomed: Doomed[],
  notice: ErasureNotice,
  runOfTrace: Map<string, string>,
  finder: Finder | undefined,
): TraceRecord[] {
  const at = `${Date.now()}000000`;
  const notices = new Map<string, TraceRecord>();
  for (const { traceId, level } of doomed.filter(({ replacement, hash }) => replacement || !hash)) {
    const record = notices.get(traceId) ?? noticeRecord(notice, traceId, at);
    notices.set(traceId, record);
    // A record that loses its structure names no run any more, so the notice keeps the trace in its run.
    const runId = runOfTrace.get(traceId) ?? traceId;
    if (level === ERASED.everything && runId !== traceId && !(finder && wholeMention(finder, runId)))
      record.attributes[ATTR.runId] = runId;
  }
  return [...notices.values()];
}
