import type { Annotation, Identity, KeyScope, PersonSession } from "@headwater/model";

/** What a route asks of its callers. A public one needs no key, so it must give nothing of any project's. */
export type Scope = KeyScope | "public";

/** With no key or sign-in: someone on `loopback`, an `anonymous` caller from anywhere, or an `operator` on the store itself. */
export type Actor =
  | { kind: "key"; id: string; name: string }
  | ({ kind: "person" /** Of their session. */; id: string } & Identity)
  | { kind: "loopback" | "anonymous" | "operator" };

export interface Caller {
  actor: Actor;
  project: string;
  scope: Scope;
}

/** The name to record for whoever did something. No caller can choose it, and `callerName` shortens it for reading. */
export function nameOf(actor: Actor): string {
  if (actor.kind === "key") return `key ${actor.id} (${actor.name})`;
  return actor.kind === "person" ? personName(actor) : actor.kind;
}

export function personName({
  issuer,
  subject,
  name,
  email,
}: Pick<PersonSession, "issuer" | "subject" | "name" | "email">): string {
  const [from, id] = [issuer, subject].map((text) => text.replace(/[\s%]/g, encodeURIComponent));
  return `user ${from} ${id} (${shownName(name, email)})`;
}

/** People choose their names, so only an address that the provider verified stands in angle brackets. */
function shownName(name: string, email: string | null): string {
  if (email) return name === email ? `<${email}>` : `${name} <${email}>`;
  return name.normalize("NFKC").includes("@") ? `${name}, address not verified` : name;
}

/** Who says something. A person who signed in goes by their own name, whatever was typed. */
export function authorOf(actor: Actor, typed: string): Required<Pick<Annotation, "by" | "caller">> {
  return { by: actor.kind === "person" ? actor.name : typed, caller: nameOf(actor) };
}
