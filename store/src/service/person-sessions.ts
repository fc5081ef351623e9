// The sessions of people who signed in through an identity provider. Their roles are worked out from these rows.
import type { Identity } from "@headwater/model";
import { type Engine, jsonRows, select } from "../engine/engine.ts";

export interface StoredSession extends Identity {
  id: string;
  beganAtMs: number;
  expiresAtMs: number;
}

export interface PersonSessions {
  /** Those that have not expired, newest first, whether or not they were ended. */
  all(): Promise<StoredSession[]>;
  withId(id: string): Promise<StoredSession | undefined>;
  add(session: StoredSession): Promise<void>;
}

type Row = Identity & { id: string; began_at: string; expires_at: string };

export function personSessions(engine: Engine): PersonSessions {
  async function read(condition: string, id = ""): Promise<StoredSession[]> {
    const sql = `SELECT id, issuer, subject, name, email, groups, began_at, expires_at FROM person_sessions FINAL
      WHERE ${condition} AND expires_at > {now:UInt64} ORDER BY began_at DESC, id`;
    const rows = await select<Row>(engine, sql, { id, now: Date.now() });
    return rows.map(({ began_at, expires_at, ...session }) => ({
      ...session,
      beganAtMs: Number(began_at),
      expiresAtMs: Number(expires_at),
    }));
  }
  return {
    all: () => read("true"),
    withId: async (id) => (await read("id = {id:String}", id)).at(0),
    add: ({ beganAtMs, expiresAtMs, ...session }) =>
      engine.insert("person_sessions", jsonRows([{ ...session, began_at: beganAtMs, expires_at: expiresAtMs }])),
  };
}
