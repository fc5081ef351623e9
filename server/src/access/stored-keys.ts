import { type ApiKey, type CreatedKey, DEFAULT_PROJECT, type NewKey } from "@headwater/model";
import { openKeyTable } from "@headwater/store";
import { openEngine, type StorageOptions } from "../storage.ts";
import type { Caller } from "./caller.ts";
import { Keyring } from "./keyring.ts";

export interface KeyKeeper {
  create(given: NewKey): Promise<CreatedKey>;
  list(project?: string): Promise<ApiKey[]>;
  revoke(id: string): Promise<ApiKey>;
}

const OPERATOR: Caller = { actor: { kind: "operator" }, project: DEFAULT_PROJECT, scope: "admin" };

/** The keys of every project, with no server. Whoever can open the store can read all of it anyway. */
export async function withStoredKeys(storage: StorageOptions, use: (keys: KeyKeeper) => Promise<void>): Promise<void> {
  const engine = await openEngine(storage);
  try {
    const keyring = await Keyring.open(await openKeyTable(engine));
    await use({
      create: (given) => keyring.create(OPERATOR, given),
      list: (project) => keyring.list(OPERATOR, project),
      revoke: (id) => keyring.revoke(OPERATOR, id),
    });
  } finally {
    await engine.close();
  }
}
