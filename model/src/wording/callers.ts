// Who may do what, and how those who did something are named. The interface reads this too.

import { oneLine } from "../plumbing/text.ts";
import type { KeyScope } from "../service/access.ts";

const ALLOWED: Record<KeyScope, KeyScope[]> = {
  ingest: ["ingest"],
  read: ["read"],
  review: ["read", "review"],
  admin: ["ingest", "read", "review", "admin"],
};

export const allows = (held: KeyScope | "public", needed: KeyScope): boolean =>
  held !== "public" && ALLOWED[held].includes(needed);

export const ERASED_CALLER = "erased";

const WITHOUT_KEY: Record<string, string> = {
  loopback: "a local user with no key",
  anonymous: "someone with no key",
  operator: "the operator",
  [ERASED_CALLER]: "someone whose name was erased",
};

/** For reading: "Kim Lee" from "user https://sso.example.com 00u1 (Kim Lee)", and "the key ci" from "key 3f2a (ci)". */
export function callerName(recorded: string): string {
  const person = /^user \S+ \S+ \((.*)\)$/.exec(recorded)?.[1];
  const key = /^key \S+ \((.*)\)$/.exec(recorded)?.[1];
  if (key) return `the key ${key}`;
  return person ?? (Object.hasOwn(WITHOUT_KEY, recorded) ? WITHOUT_KEY[recorded] : recorded);
}

/** The identity provider vouched for the name, where any other was only typed. */
export const isSignedIn = (caller: string | undefined): boolean => caller?.startsWith("user ") ?? false;

/** Whether it is a person or a key, and so holds a name. */
export const isNamed = (caller: string): boolean => /^(user|key) /.test(caller);

/** Who sent something that has no typed name. Nothing, unless that was a person or a key. */
export function senderWords(caller = ""): string | undefined {
  return isNamed(caller) ? `${callerName(caller)}${isSignedIn(caller) ? " (signed in)" : ""}` : undefined;
}

/** Who said something. A typed name is always marked, so that it cannot pass for a verified one. */
export function authorWords({ by, caller = "" }: { by: string; caller?: string }): string {
  if (isSignedIn(caller)) return `${callerName(caller)} (signed in)`;
  return `${oneLine(by, 60)} (name not verified${caller.startsWith("key ") ? `, with ${callerName(caller)}` : ""})`;
}
