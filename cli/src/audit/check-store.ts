// The log is checked here and not on the server, so that a checkpoint proves something even if the server lies.
import type { X509Certificate } from "node:crypto";
import { type Checkpoint, LogCheck } from "@headwater/audit";
import { type LogStampSummary, LogStamps } from "@headwater/audit/stamps";
import { type AuditProblem, InputError, type LogPage, type RecordCheck, type RecordCounts } from "@headwater/model";
import { askServer, NoServerError } from "../client.ts";
import { NewerCheckpointError, readCheckpoint } from "./checkpoint-file.ts";

export interface StoreCheck {
  intact: boolean;
  /** How many the log has. */
  entries: number;
  /** Those that have signed it, in order. */
  keys: string[];
  /** The times of those that the log was held against. */
  checkpoints: string[];
  stamps: LogStampSummary;
  records: RecordCounts;
  problems: AuditProblem[];
  /** They do not bear on `intact`. */
  notices: string[];
}

export async function checkStore(
  url: string,
  kept: Checkpoint[],
  certificates: X509Certificate[],
): Promise<StoreCheck> {
  const { fresh, problems } = await serversCheckpoint(url);
  const stranger = fresh && kept.find(({ project }) => project !== fresh.project);
  if (stranger)
    throw new InputError(`The checkpoint is of project ${stranger.project}, and your key is of ${fresh.project}.`);

  const stamps = new LogStamps(certificates);
  const log = new LogCheck(fresh ? [...kept, fresh] : kept, (entry, hash) => stamps.add(entry, hash));
  for (let from: number | null = 0; from !== null; ) {
    const page: LogPage = await askServer(url)("sealLog", { from });
    for (const row of page.rows) log.add(row);
    from = page.next;
  }
  const found = [problems, log.finish(), stamps.problems];

  const records = { traces: 0, sealed: 0, unsealed: 0, erased: 0 };
  for (let after: string | null = ""; after !== null; ) {
    const page: RecordCheck = await askServer(url)("recordCheck", { after });
    for (const name of Object.keys(records) as (keyof RecordCounts)[]) records[name] += page.counts[name];
    found.push(page.problems);
    after = page.next;
  }
  const all = found.flat();
  const checkpoints = kept.map(({ time }) => time);
  const [intact, notices] = [all.length === 0, log.notices.list()];
  if (intact && certificates.length > 0 && stamps.summary.count === 0)
    notices.push("You pinned a time-stamping authority, but the log has no time stamp.");
  return {
    intact,
    entries: log.size,
    keys: log.keys,
    checkpoints,
    stamps: stamps.summary,
    records,
    problems: all,
    notices,
  };
}

/** It shows that the log is under a key which the server holds, and how long the server knows it to be. */
async function serversCheckpoint(url: string): Promise<{ fresh?: Checkpoint; problems: AuditProblem[] }> {
  try {
    const signed = await askServer(url)("checkpoint", {});
    return { fresh: readCheckpoint(JSON.stringify(signed), "The server's checkpoint"), problems: [] };
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof NoServerError || error instanceof NewerCheckpointError)
      throw error;
    return { problems: [{ kind: "bad-seal", message: error.message }] };
  }
}
