import type { KeyScope } from "@headwater/model";

/** What a route asks of its callers. A public one needs no key, so it must give nothing of any project's. */
export type Scope = KeyScope | "public";

/** Without a key: someone on `loopback`, an `anonymous` caller from anywhere, or an `operator` on the store itself. */
export type Actor = { kind: "key"; id: string; name: string } | { kind: "loopback" | "anonymous" | "operator" };

export interface Caller {
  actor: Actor;
  project: string;
  scope: Scope;
}

/** The name to record for whoever did something. No caller can choose it, and `callerName` shortens it for reading. */
export function nameOf(actor: Actor): string {
  return actor.kind === "key" ? `key ${actor.id} (${actor.name})` : actor.kind;
}
