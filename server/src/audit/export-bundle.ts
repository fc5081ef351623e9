import type { FiledEntry, KnownBreak } from "@headwater/audit";
import { type BundleQuery, LimitError, NotFoundError, plural } from "@headwater/model";
import type { RawRecords, Store, StoredRun } from "@headwater/store";
import type { Questions } from "../analysis/questions.ts";
import { readFor } from "../analysis/read-runs.ts";
import { quietRunOf, type Settings } from "../analysis/tasks.ts";
import type { Worker } from "../analysis/workers.ts";
import { HttpError } from "../http/problem.ts";
import type { BundleTask } from "./build-bundle.ts";
import { BrokenChainError, type ChainCheck, WAY_ON } from "./chain-check.ts";
import { checkTraces } from "./check-records.ts";
import { stampsOver } from "./run-stamps.ts";
import type { SealLog } from "./seal-log.ts";
import { sealTraces } from "./seal-traces.ts";
import { trustedKeys } from "./trusted-keys.ts";

/** A bundle is one text, of at most 512 MiB, and quoting can double a record. */
const MOST_BYTES = 192 * 2 ** 20;
const TRACES_AT_ONCE = 500;
const PROBLEMS_NAMED = 10;

interface Parts {
  store: Store;
  sealLog: SealLog;
  chain: ChainCheck;
  questions: Questions;
  settings: Settings;
  /** Who asked for it. */
  by: string;
}

export interface ExportedBundle {
  bytes: Uint8Array;
  traceIds: string[];
}

/** Seals the run, and gives the file for exactly what is sealed. */
export async function exportBundle(parts: Parts, reference: string, query: BundleQuery): Promise<ExportedBundle> {
  const { store, sealLog, questions } = parts;
  const run = await store.resolveRun(reference);
  const { traceIds } = run;
  await sealTraces(store, sealLog, traceIds);
  const { reply, sign } = await questions.about(run, query, async (worker) => {
    const { task, records, sign } = await gather(parts, run, query, worker);
    // After the reading, so that it vouches for what was read. Only it can tell a true erasure from a feigned one.
    await checkStored(store, traceIds);
    const { stamps, ...ofLog } = await checkLog(parts, task.entries);
    const about = { ...task.about, ...ofLog };
    return { reply: await worker.call("bundle", { ...task, about, stamps }, records), sign };
  });
  if (reply.kind === "not-intact") throw refusal(reply.problems);
  if (reply.kind === "expiring")
    throw new HttpError(409, "Retention has begun to delete this run, so a bundle would lack some of its records.");
  if (reply.kind === "no-such-event") throw new NotFoundError(reply.message);
  if (reply.kind === "too-large") throw new LimitError("The bundle would be over 512 MiB. Ask for one effect.");
  const bytes = Buffer.from(reply.bytes.buffer, reply.bytes.byteOffset, reply.bytes.length);
  bytes.write(sign(reply.signed), bytes.lastIndexOf(reply.blank));
  return { bytes, traceIds };
}

/** Seals are read before the records that they cover, and before the keys that signed them. */
async function gather(
  parts: Parts,
  run: StoredRun,
  query: BundleQuery,
  worker: Worker,
): Promise<{ task: Omit<BundleTask, "stamps">; records: RawRecords; sign(text: string): string }> {
  const { store, sealLog, settings } = parts;
  const entries = await store.seals.filedUnder(run.traceIds);
  const records = await readFor(worker, MOST_BYTES, (mostBytes) =>
    store.readRecordParts(run.traceIds, { mostBytes, expected: run.records }),
  );
  // Records may have come while this waited its turn.
  const [latest = run] = await store.findRuns([run.id]);
  const { silenceMs } = quietRunOf(latest);
  const { publicKey, sign } = await sealLog.signer();
  const chain = await trustedKeys(store);
  const keys = chain
    .slice(0, chain.findLastIndex(({ entry }) => entry.next === publicKey) + 1)
    .map(({ row: { statement, signature } }) => ({ statement, signature }));
  const policies = settings.policies.map((policy) => JSON.stringify(policy));
  const task = {
    about: {
      project: store.project,
      run: run.id,
      event: query.event ?? null,
      time: new Date().toISOString(),
      by: parts.by,
    },
    format: query.format,
    inputs: { maxEvents: settings.maxEvents, silenceMs, policies },
    keys,
    entries,
    publicKey,
  };
  return { task, records, sign };
}

async function checkStored(store: Store, traceIds: string[]): Promise<void> {
  for (let from = 0; from < traceIds.length; from += TRACES_AT_ONCE) {
    const { problems } = await checkTraces(store, traceIds.slice(from, from + TRACES_AT_ONCE));
    if (problems.length > 0) throw refusal(problems.map(({ message }) => message));
  }
}

async function checkLog(
  { store, chain }: Parts,
  entries: FiledEntry[],
): Promise<{ stamps: BundleTask["stamps"]; knownBreak?: KnownBreak }> {
  try {
    const sound = await chain.soundPart();
    const stamps = await stampsOver(store, entries, sound);
    const isTouched = entries.some(({ sequence }) => sequence < sound.start);
    return { stamps: stamps.length > 0 ? stamps : undefined, ...(isTouched && { knownBreak: sound.knownBreak }) };
  } catch (error) {
    if (!(error instanceof BrokenChainError)) throw error;
    const advice = `\`headwater audit check\` lists every problem. ${WAY_ON}`;
    throw new HttpError(409, `The audit log is not intact, so no bundle was made. ${error.message} ${advice}`);
  }
}

function refusal(problems: string[]): HttpError {
  const found = `The run's record is not intact, so no bundle was made. The check found ${plural(problems.length, "problem")}.`;
  const rest = problems.length > PROBLEMS_NAMED ? ["`headwater audit check` lists the rest."] : [];
  return new HttpError(409, [found, ...problems.slice(0, PROBLEMS_NAMED), ...rest].join(" "));
}
