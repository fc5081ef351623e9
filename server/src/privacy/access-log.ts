// Who exported, erased or changed what, as entries of the project's signed log.
import { type Draft, Entry, openSigned, SUBJECTS } from "@headwater/audit";
import type { AccessEntry, AccessPage, JsonObject } from "@headwater/model";
import type { Store } from "@headwater/store";
import { type Actor, nameOf } from "../access/caller.ts";
import type { SealLog } from "../audit/seal-log.ts";
import { trustedKeys } from "../audit/trusted-keys.ts";

export function accessDraft(by: string, action: string, details: JsonObject): Draft {
  return { type: "headwater.access/1", action, by, details };
}

export function logAccess(log: SealLog, actor: Actor, action: string, details: JsonObject): Promise<void> {
  return log.append(() => [{ draft: accessDraft(nameOf(actor), action, details) }]);
}

export async function readAccessLog(store: Store, before: number, most: number): Promise<AccessPage> {
  const rows = await store.seals.newestUnder(SUBJECTS.access, before, most);
  const chain = await trustedKeys(store);
  const entries: AccessEntry[] = [];
  const unsound: number[] = [];
  for (const row of rows) {
    const entry = openSigned(Entry, row);
    const inOffice = chain.findLast((link) => link.entry.sequence < row.sequence)?.entry.next;
    if (entry?.type === "headwater.access/1" && entry.key === inOffice && entry.sequence === row.sequence) {
      const { sequence, time, action, by, details } = entry;
      entries.push({ sequence, time, action, by, details: details as JsonObject });
    } else unsound.push(row.sequence);
  }
  return {
    project: store.project,
    entries,
    unsound,
    next: rows.length >= most ? rows[rows.length - 1].sequence : null,
  };
}
