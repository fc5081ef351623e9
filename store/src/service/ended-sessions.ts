// The browser sessions that were signed out of before their time was up.
import { type Engine, jsonRows, select } from "../engine/engine.ts";

export interface EndedSessions {
  /** The ids of those that would still be in force. */
  all(): Promise<string[]>;
  add(id: string, expiresAtMs: number): Promise<void>;
}

export function endedSessions(engine: Engine): EndedSessions {
  return {
    async all() {
      const sql = "SELECT id FROM ended_sessions WHERE expires_at > {now:UInt64}";
      return (await select<{ id: string }>(engine, sql, { now: Date.now() })).map(({ id }) => id);
    },
    add: (id, expiresAtMs) => engine.insert("ended_sessions", jsonRows([{ id, expires_at: expiresAtMs }])),
  };
}
