import { createHmac, timingSafeEqual } from "node:crypto";
import { type ApiKey, DEFAULT_PROJECT } from "@headwater/model";
import type { Database } from "@headwater/store";
import type { Keyring } from "./keyring.ts";

export const SESSION_MS = 12 * 3_600_000;

/** A session is a key's id and an end, signed. Nothing is kept, so any process that has the secret can check it. */
export interface Sessions {
  /** Browsers share cookies among a host's ports, so each store has a name of its own. */
  cookieName: string;
  begin(keyId: string, project: string): string;
  keyOf(session: string): ApiKey | undefined;
}

export function sessionsOf(database: Database, keyring: Keyring): Sessions {
  const sign = (project: string, text: string): string =>
    createHmac("sha256", database.project(project).key("session")).update(text).digest("hex");
  return {
    cookieName: `headwater_${sign(DEFAULT_PROJECT, "cookie name").slice(0, 8)}`,
    begin(keyId, project) {
      const claim = `${keyId}.${Date.now() + SESSION_MS}`;
      return `${claim}.${sign(project, claim)}`;
    },
    keyOf(session) {
      const [, claim, id = "", endMs, signature] = /^((\w+)\.(\d+))\.([0-9a-f]{64})$/.exec(session) ?? [];
      const key = keyring.withId(id);
      if (!key || Number(endMs) <= Date.now()) return undefined;
      return timingSafeEqual(Buffer.from(signature), Buffer.from(sign(key.project, claim))) ? key : undefined;
    },
  };
}
