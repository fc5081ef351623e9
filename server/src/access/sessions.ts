import { createHmac, hash, randomBytes, timingSafeEqual } from "node:crypto";
import { type ApiKey, DEFAULT_PROJECT, type Identity } from "@headwater/model";
import type { Database, StoredSession } from "@headwater/store";
import { LRUCache } from "lru-cache";
import type { Keyring } from "./keyring.ts";
import { rolesOf } from "./roles.ts";
import type { SignOnOptions } from "./sign-on.ts";

export const KEY_SESSION_MS = 12 * 3_600_000;
const PERSON = "person_";

interface OpenSession extends StoredSession {
  /** The projects whose admins have ended it. */
  endedIn?: string[];
}

const endOf = (id: string, project?: string): string => (project === undefined ? id : `${id} ${project}`);

/**
 * A session's cookie is its holder and an end, signed, so any process that has the secret can check it. The holder is a
 * key's id, or a random one whose row says who the person is. A session that ends early is stored as ended:
 * wholly, or in one project.
 */
export interface Sessions {
  /** Browsers share cookies among a host's ports, so each store has a name of its own. */
  cookieName: string;
  begin(keyId: string, project: string): string;
  beginFor(person: Identity, lifeMs: number): Promise<string>;
  keyOf(cookie: string): ApiKey | undefined;
  /** The store is asked only for a well-signed cookie that this process has not seen. */
  personOf(cookie: string): Promise<OpenSession | undefined>;
  /** Those in force, newest first. */
  ofPeople(): Promise<OpenSession[]>;
  /** In that project, or in all. It ends in this process at once, even if the store then fails. */
  end(session: { id: string; expiresAtMs: number }, project?: string): Promise<void>;
  /** Ends every copy of it. Anything but a session in force is ignored. */
  signOut(cookie: string): Promise<void>;
  /** Learns of the sessions that other processes have ended, and stores the ends that could not be stored before. */
  refresh(): Promise<void>;
}

export async function openSessions(database: Database, keyring: Keyring, signOn?: SignOnOptions): Promise<Sessions> {
  const ended = new Set<string>();
  /** Ends that only this process knows of, with when their sessions expire. */
  const unstored = new Map<string, number>();
  const people = new LRUCache<string, StoredSession>({ max: 10_000 });
  const sign = (project: string, text: string): string =>
    createHmac("sha256", database.project(project).key("session")).update(text).digest("hex");
  // Another provider's groups are not these rules' groups, so its sessions end with the setting.
  const signForPerson = (claim: string): string =>
    sign(DEFAULT_PROJECT, `${claim} ${signOn?.issuer} ${signOn?.clientId}`);

  function inForce(cookie: string): { id: string; expiresAtMs: number; key?: ApiKey } | undefined {
    const [, claim, holder = "", end, signature] = /^((\w+)\.(\d+))\.([0-9a-f]{64})$/.exec(cookie) ?? [];
    const key = keyring.withId(holder);
    const due = key ? sign(key.project, claim) : holder.startsWith(PERSON) && signForPerson(claim);
    if (!due || !timingSafeEqual(Buffer.from(signature), Buffer.from(due))) return undefined;
    const [id, expiresAtMs] = [hash("sha256", cookie), Number(end)];
    return ended.has(id) || expiresAtMs <= Date.now() ? undefined : { id, expiresAtMs, key };
  }

  function whatIsLeft(session: StoredSession, hasEnded: (end: string) => boolean): OpenSession | undefined {
    const projects = [...rolesOf(session, signOn?.rules ?? []).keys()];
    const endedIn = projects.filter((project) => hasEnded(endOf(session.id, project)));
    const isOver = hasEnded(session.id) || (endedIn.length > 0 && endedIn.length === projects.length);
    return isOver ? undefined : { ...session, endedIn };
  }

  async function store(end: string): Promise<void> {
    const expiresAtMs = unstored.get(end);
    if (expiresAtMs !== undefined) await database.endedSessions.add(end, expiresAtMs);
    unstored.delete(end);
  }

  async function learn(): Promise<void> {
    for (const end of await database.endedSessions.all()) ended.add(end);
  }

  const sessions: Sessions = {
    cookieName: `headwater_${sign(DEFAULT_PROJECT, "cookie name").slice(0, 8)}`,
    begin(keyId, project) {
      const claim = `${keyId}.${Date.now() + KEY_SESSION_MS}`;
      return `${claim}.${sign(project, claim)}`;
    },
    async beginFor(person, lifeMs) {
      const beganAtMs = Date.now();
      const expiresAtMs = beganAtMs + lifeMs;
      const claim = `${PERSON}${randomBytes(16).toString("hex")}.${expiresAtMs}`;
      const cookie = `${claim}.${signForPerson(claim)}`;
      await database.personSessions.add({ ...person, id: hash("sha256", cookie), beganAtMs, expiresAtMs });
      return cookie;
    },
    keyOf: (cookie) => inForce(cookie)?.key,
    async personOf(cookie) {
      const found = inForce(cookie);
      if (!found || found.key) return undefined;
      const session = people.get(found.id) ?? (await database.personSessions.withId(found.id));
      if (session) people.set(found.id, session);
      return session && whatIsLeft(session, (end) => ended.has(end));
    },
    async ofPeople() {
      await learn();
      // Until its end is stored, a session is in force in other processes.
      const hasEnded = (end: string): boolean => ended.has(end) && !unstored.has(end);
      return (await database.personSessions.all()).flatMap((session) => whatIsLeft(session, hasEnded) ?? []);
    },
    end({ id, expiresAtMs }, project) {
      const end = endOf(id, project);
      ended.add(end);
      unstored.set(end, expiresAtMs);
      return store(end);
    },
    async signOut(cookie) {
      const found = inForce(cookie);
      await (found ? sessions.end(found) : store(hash("sha256", cookie)));
    },
    async refresh() {
      await learn();
      for (const end of unstored.keys()) await store(end);
    },
  };
  await sessions.refresh();
  return sessions;
}
