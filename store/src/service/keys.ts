// The API keys of all projects. A key is looked up before its project is known, so this is no part of a `Store`.
import type { ApiKey } from "@headwater/model";
import { checkNotRestoring } from "../backup/restores.ts";
import { type Engine, jsonRows, select } from "../engine/engine.ts";
import { migrate } from "../schema/migrations.ts";

export interface StoredKey extends ApiKey {
  hash: string;
  /** As the access log names them. */
  createdBy: string;
  revokedBy: string;
}

export interface KeyTable {
  /** Revoked ones too. */
  all(): Promise<StoredKey[]>;
  /** Once a key has been saved as revoked, it stays so. */
  save(key: StoredKey): Promise<void>;
}

type Row = Omit<StoredKey, "createdAt" | "revokedAt"> & { created_at: string; revoked_at: string };

/** Needs no secret, so that making the first key does not bind a new store to one. */
export async function openKeyTable(engine: Engine): Promise<KeyTable> {
  await checkNotRestoring(engine);
  await migrate(engine);
  return keyTable(engine);
}

export function keyTable(engine: Engine): KeyTable {
  const iso = (ms: string): string => new Date(Number(ms)).toISOString();
  return {
    async all() {
      const sql = `SELECT id, name, project, scope, hash, created_at, revoked_at, created_by AS createdBy, revoked_by AS revokedBy
        FROM api_keys FINAL`;
      return (await select<Row>(engine, sql)).map(({ created_at, revoked_at, ...key }) => ({
        ...key,
        createdAt: iso(created_at),
        revokedAt: revoked_at === "0" ? null : iso(revoked_at),
      }));
    },
    save({ createdAt, revokedAt, createdBy, revokedBy, ...key }) {
      const row = { ...key, created_at: Date.parse(createdAt), revoked_at: revokedAt ? Date.parse(revokedAt) : 0 };
      return engine.insert("api_keys", jsonRows([{ ...row, created_by: createdBy, revoked_by: revokedBy }]));
    },
  };
}
