// Who exported, erased or changed what, as entries of the project's signed log.
import { AnyEntry, type Draft, Entry, fromLaterRelease, openSigned, readStatement, SUBJECTS } from "@headwater/audit";
import { type AccessEntry, type AccessPage, InputError, type JsonObject } from "@headwater/model";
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
    const signed = openSigned(AnyEntry, row);
    const inOffice = chain.findLast((link) => link.entry.sequence < row.sequence)?.entry.next;
    const isSound = signed !== undefined && signed.key === inOffice && signed.sequence === row.sequence;
    const entry = readStatement(Entry, row.statement);
    if (isSound && !entry) throw new InputError(fromLaterRelease(signed));
    if (isSound && entry?.type === "headwater.access/1") {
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
