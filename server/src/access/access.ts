import {
  AccessError,
  type ApiKey,
  type AuthMode,
  allows,
  DEFAULT_PROJECT,
  InputError,
  KeyScope,
} from "@headwater/model";
import type { Database, StoredSession } from "@headwater/store";
import type { Caller } from "./caller.ts";
import { Keyring } from "./keyring.ts";
import { admitPerson } from "./people.ts";
import { rateLimit } from "./rate-limit.ts";
import { openSessions, type Sessions } from "./sessions.ts";
import type { Provider, SignOnOptions } from "./sign-on.ts";

export interface AccessOptions {
  /** By default, `auto`. */
  auth?: AuthMode;
  /** An admin key of the default project. */
  adminKey?: string;
  signOn?: SignOnOptions;
  /** Requests a second for each key or person, in this process. Without a figure, there is no limit. */
  rates?: { ingest?: number; api?: number };
}

interface Credentials {
  /** The header of that name. It counts for more than a session. */
  authorization?: string;
  session?: string;
  /** Whose that session is, as `sessions.personOf` says, and the project that they have chosen. */
  person?: StoredSession;
  project?: string;
  /** A proxy passed the request on, so that it comes from loopback says nothing of who sent it. */
  isProxied?: boolean;
}

/** Who may do what, over any transport. */
export interface Access {
  keysNeeded: boolean;
  /** Nothing but the address keeps others out, so the Host must be checked. */
  trustsLoopback: boolean;
  keyring: Keyring;
  sessions: Sessions;
  signOn?: SignOnOptions & { provider: Provider };
  /** Throws an `AccessError` unless the caller has this scope, and is within its rate. */
  admit(credentials: Credentials, scope: KeyScope): Caller;
}

const HOW_TO_SEND =
  'Send a key as "Authorization: Bearer KEY"; the command and the SDKs read it from HEADWATER_API_KEY. ' +
  "An admin makes one with `headwater keys create`.";

/** The key in an Authorization header, if it holds one. */
export const bearerOf = (authorization = ""): string | undefined => /^Bearer +([^ ].*)$/i.exec(authorization)?.[1];

export async function openAccess(database: Database, options: AccessOptions, onLoopback: boolean): Promise<Access> {
  const { auth = "auto", rates = {} } = options;
  // Single sign-on under https means a proxy, and a proxy need not leave any mark on a request.
  const isLocal = onLoopback && !options.signOn?.publicUrl.startsWith("https:");
  const keysNeeded = auth === "required" || (auth === "auto" && !isLocal);
  // Most servers have no single sign-on, and need not load its client.
  const signOn = options.signOn && {
    ...options.signOn,
    provider: (await import("./sign-on.ts")).providerOf(options.signOn),
  };
  const keyring = await Keyring.open(database.keys, options.adminKey);
  const sessions = await openSessions(database, keyring, signOn);
  const limits = { ingest: rateLimit(rates.ingest ?? 0), api: rateLimit(rates.api ?? 0) };

  function keyOf({ authorization, session }: Credentials): ApiKey | undefined {
    const bearer = bearerOf(authorization);
    if (bearer) {
      const key = keyring.withText(bearer);
      if (!key) throw new AccessError(401, `This server does not know that key. ${HOW_TO_SEND}`);
      if (key.revokedAt) throw new AccessError(401, `That key was revoked at ${key.revokedAt}. ${HOW_TO_SEND}`);
      return key;
    }
    // Basic is what a proxy in front asks for, and a bare "Bearer" what a configuration sends when no key is set.
    // Anything else is a key sent wrongly, and meant to choose a project.
    if (authorization && !/^(?:Basic |Bearer *$)/i.test(authorization))
      throw new AccessError(401, `The Authorization header does not start with "Bearer". ${HOW_TO_SEND}`);
    if (session === undefined) return undefined;
    const key = sessions.keyOf(session);
    if (!key || key.revokedAt) throw new AccessError(401, "Your session has ended. Sign in again.");
    return key;
  }

  function admit(credentials: Credentials, needed: KeyScope): Caller {
    const { person, authorization } = credentials;
    if (person && !bearerOf(authorization)) {
      const caller = admitPerson(person, signOn?.rules ?? [], credentials.project, needed);
      checkRate(`person ${person.subject}`, needed, "You are over your");
      return caller;
    }
    const key = keyOf(credentials);
    if (!key && keysNeeded) throw new AccessError(401, `This server needs a key. ${HOW_TO_SEND}`);
    if (!key && credentials.isProxied && auth === "auto")
      throw new AccessError(
        401,
        `Through a proxy, this server needs a key. ${HOW_TO_SEND} If the proxy keeps strangers out, give --auth off.`,
      );
    if (!key)
      return { actor: { kind: onLoopback ? "loopback" : "anonymous" }, project: DEFAULT_PROJECT, scope: "admin" };

    const { id, name, project, scope } = key;
    if (!allows(scope, needed)) {
      const wanted = KeyScope.options.filter((held) => allows(held, needed)).join(" or ");
      const advice = `An admin makes one with \`headwater keys create NAME --scope ${needed}\`.`;
      throw new AccessError(403, `That needs a key with the scope ${wanted}, and yours has ${scope}. ${advice}`);
    }
    checkRate(id, needed, "This key is over its");
    return { actor: { kind: "key", id, name }, project, scope };
  }

  function checkRate(id: string, needed: KeyScope, whose: string): void {
    const kind = needed === "ingest" ? "ingest" : "api";
    if (rates[kind] && !limits[kind](id))
      throw new AccessError(
        429,
        `${whose} rate of ${rates[kind]} a second. Try again in a second, or raise --${kind}-requests-per-second.`,
      );
  }

  return { keysNeeded, trustsLoopback: onLoopback && !keysNeeded, keyring, sessions, signOn, admit };
}

export function noKeysError(host: string): InputError {
  return new InputError(
    `To serve on ${host}, this server needs API keys, and it has none in force. Make one with ` +
      "`headwater keys create NAME --scope admin` and the same storage flags, or set HEADWATER_ADMIN_KEY. " +
      "To let in anyone who can reach it, give --auth off.",
  );
}
