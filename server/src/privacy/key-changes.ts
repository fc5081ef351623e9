// A key can be changed while the log is stuck, or on the store itself with no secret. So the key's own row says who
// changed it and when, and the log is brought up to date from there.
import { Entry, openSigned } from "@headwater/audit";
import type { Database, StoredKey } from "@headwater/store";
import type { Addition, SealLog } from "../audit/seal-log.ts";
import { accessDraft } from "./access-log.ts";

const [CREATED, REVOKED] = ["key.create", "key.revoke"];

export async function logKeyChanges(database: Database, log: SealLog, project: string): Promise<void> {
  const keys = (await database.keys.all()).filter((key) => key.project === project);
  if (keys.length === 0) return;
  const changes = keys.flatMap(changesOf).sort((a, b) => a.details.at.localeCompare(b.details.at));
  await log.append(async (): Promise<Addition[]> => {
    const rows = await database.project(project).seals.withAction([CREATED, REVOKED]);
    const entries = rows.map((row) => openSigned(Entry, row));
    const logged = new Set(entries.map((one) => one?.type === "headwater.access/1" && one.action + one.details.id));
    return changes
      .filter(({ action, details }) => !logged.has(action + details.id))
      .map(({ by, action, details }) => ({ draft: accessDraft(by, action, details) }));
  });
}

function changesOf({ id, name, scope, createdAt, createdBy, revokedAt, revokedBy }: StoredKey) {
  const change = (action: string, by: string, at: string) => ({ action, by, details: { id, name, scope, at } });
  return [change(CREATED, createdBy, createdAt), ...(revokedAt ? [change(REVOKED, revokedBy, revokedAt)] : [])];
}
