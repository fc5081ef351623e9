import type { JsonObject } from "@headwater/model";
import type { Actor } from "../access/caller.ts";
import type { SealLog } from "../audit/seal-log.ts";

export function nameOf(actor: Actor): string {
  return actor.kind === "key" ? `key ${actor.id} (${actor.name})` : actor.kind;
}

export function logAccess(log: SealLog, actor: Actor, action: string, details: JsonObject): Promise<void> {
  return log.append(() => [{ draft: { type: "headwater.access/1", action, by: nameOf(actor), details } }]);
}
