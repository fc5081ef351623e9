import { createHash, randomBytes } from "node:crypto";
import {
  AccessError,
  type ApiKey,
  type CreatedKey,
  DEFAULT_PROJECT,
  type NewKey,
  NotFoundError,
} from "@headwater/model";
import type { KeyTable, StoredKey } from "@headwater/store";
import { type Caller, nameOf } from "./caller.ts";

const ID_LENGTH = 16;

/** Every key, in memory, so that checking one never waits for the store. */
export class Keyring {
  readonly #byId = new Map<string, StoredKey>();

  /** Called once a change is saved. It must not fail. */
  onChange: (project: string) => Promise<void> = async () => {};

  private constructor(private readonly table: KeyTable) {}

  /** `adminKey` is stored only if it is revoked, so it ends with the setting that gave it. */
  static async open(table: KeyTable, adminKey?: string): Promise<Keyring> {
    const keyring = new Keyring(table);
    if (adminKey)
      keyring.#learn(described(adminKey, { name: "HEADWATER_ADMIN_KEY", scope: "admin" }, DEFAULT_PROJECT, "operator"));
    await keyring.refresh();
    return keyring;
  }

  async refresh(): Promise<void> {
    for (const key of await this.table.all()) this.#learn(key);
  }

  hasLiveKey(): boolean {
    return [...this.#byId.values()].some((key) => !key.revokedAt);
  }

  withId(id: string): ApiKey | undefined {
    return this.#byId.get(id);
  }

  withText(text: string): ApiKey | undefined {
    const hash = hashOf(text);
    const key = this.#byId.get(hash.slice(0, ID_LENGTH));
    return key?.hash === hash ? key : undefined;
  }

  /** Oldest first. */
  async list(caller: Caller, project?: string): Promise<ApiKey[]> {
    if (project) checkReach(caller, project);
    await this.refresh();
    return [...this.#byId.values()]
      .filter((key) => (project ? key.project === project : reaches(caller, key.project)))
      .sort((a, b) => a.createdAt.localeCompare(b.createdAt))
      .map(shown);
  }

  async create(caller: Caller, given: NewKey): Promise<CreatedKey> {
    const key = `hw_${randomBytes(32).toString("hex")}`;
    return {
      ...(await this.#change(caller, described(key, given, given.project ?? caller.project, nameOf(caller.actor)))),
      key,
    };
  }

  async revoke(caller: Caller, id: string): Promise<ApiKey> {
    await this.refresh();
    const key = this.#byId.get(id);
    // What was given is not quoted, since it may be a key in place of its id.
    if (!key || !reaches(caller, key.project))
      throw new NotFoundError("No key has that id. `headwater keys list` shows the ids.");
    if (key.revokedAt) return shown(key);
    return this.#change(caller, { ...key, revokedAt: new Date().toISOString(), revokedBy: nameOf(caller.actor) });
  }

  /** Every change to a key passes through here. */
  async #change(caller: Caller, key: StoredKey): Promise<ApiKey> {
    checkReach(caller, key.project);
    await this.table.save(key);
    this.#learn(key);
    await this.onChange(key.project);
    return shown(key);
  }

  /** A read that began before a revocation, or that a lagging replica answered, must not undo it. */
  #learn(key: StoredKey): void {
    if (!this.#byId.get(key.id)?.revokedAt) this.#byId.set(key.id, key);
  }
}

function reaches(caller: Caller, project: string): boolean {
  return caller.actor.kind === "operator" || caller.project === project;
}

function checkReach(caller: Caller, project: string): void {
  if (reaches(caller, project)) return;
  throw new AccessError(
    403,
    `You can manage the keys of project ${caller.project} only. For ${project}, use one of its admin keys, ` +
      "or run `headwater keys` on the store itself, with --clickhouse-url, or with --data while the server is stopped.",
  );
}

/** A key is too random to guess, so a slow hash would add nothing. */
function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function described(text: string, { name, scope }: NewKey, project: string, createdBy: string): StoredKey {
  const hash = hashOf(text);
  const createdAt = new Date().toISOString();
  return {
    id: hash.slice(0, ID_LENGTH),
    name,
    project,
    scope,
    createdAt,
    createdBy,
    revokedAt: null,
    revokedBy: "",
    hash,
  };
}

function shown({ hash: _, revokedBy: _revoked, ...key }: StoredKey): ApiKey {
  return key;
}
