import { createHmac, hash, timingSafeEqual } from "node:crypto";
import { type ApiKey, DEFAULT_PROJECT } from "@headwater/model";
import type { Database } from "@headwater/store";
import type { Keyring } from "./keyring.ts";

export const SESSION_MS = 12 * 3_600_000;

/** A session is a key's id and an end, signed, so any process that has the secret can check it. Only sign-outs are stored. */
export interface Sessions {
  /** Browsers share cookies among a host's ports, so each store has a name of its own. */
  cookieName: string;
  begin(keyId: string, project: string): string;
  keyOf(session: string): ApiKey | undefined;
  /** Ends every copy of it. Anything but a session in force is ignored. */
  end(session: string): Promise<void>;
  /** Learns of the sessions that other processes have ended. */
  refresh(): Promise<void>;
}

export async function openSessions(database: Database, keyring: Keyring): Promise<Sessions> {
  const ended = new Set<string>();
  const sign = (project: string, text: string): string =>
    createHmac("sha256", database.project(project).key("session")).update(text).digest("hex");

  function read(session: string): { id: string; key: ApiKey; endMs: number } | undefined {
    const [, claim, keyId = "", end, signature] = /^((\w+)\.(\d+))\.([0-9a-f]{64})$/.exec(session) ?? [];
    const [key, endMs] = [keyring.withId(keyId), Number(end)];
    if (!key || endMs <= Date.now()) return undefined;
    if (!timingSafeEqual(Buffer.from(signature), Buffer.from(sign(key.project, claim)))) return undefined;
    return { id: hash("sha256", session), key, endMs };
  }

  const sessions: Sessions = {
    cookieName: `headwater_${sign(DEFAULT_PROJECT, "cookie name").slice(0, 8)}`,
    begin(keyId, project) {
      const claim = `${keyId}.${Date.now() + SESSION_MS}`;
      return `${claim}.${sign(project, claim)}`;
    },
    keyOf(session) {
      const found = read(session);
      return found && !ended.has(found.id) ? found.key : undefined;
    },
    async end(session) {
      const found = read(session);
      if (!found || ended.has(found.id)) return;
      await database.endedSessions.add(found.id, found.endMs);
      ended.add(found.id);
    },
    async refresh() {
      for (const id of await database.endedSessions.all()) ended.add(id);
    },
  };
  await sessions.refresh();
  return sessions;
}
