// Whether `headwater keys` works through a server, or on the store itself.
import { ApiKey, CreatedKey, InputError, KeyList } from "@headwater/model";
import type { KeyKeeper } from "@headwater/server";
import type { Command } from "commander";
import { callApi, NoAnswerError } from "./client.ts";
import { type StorageFlags, storageOf } from "./options/storage.ts";

type Use = (keys: KeyKeeper, where: string) => Promise<void>;

/** A flag counts for more than a variable. If neither names a place: the default server, or else the default store. */
export async function withKeys(command: Command, use: Use): Promise<void> {
  const flags = command.opts<StorageFlags & { url: string }>();
  const weight = (name: string): number => ["default", "env", "cli"].indexOf(command.getOptionValueSource(name) ?? "");
  if (Math.max(weight("data"), weight("clickhouseUrl")) > weight("url")) return onStore(flags, use);
  try {
    await use(keysAt(flags.url), `the server at ${flags.url}`);
  } catch (error) {
    if (!(error instanceof NoAnswerError) || weight("url") > 0) throw error;
    await onStore(flags, use);
  }
}

function keysAt(url: string): KeyKeeper {
  return {
    create: (given) => callApi(url, { path: "keys", body: JSON.stringify(given), reply: CreatedKey }),
    list: async (project) => (await callApi(url, { path: "keys", query: { project }, reply: KeyList })).keys,
    revoke: (id) => callApi(url, { path: `keys/${id}/revoke`, body: "", reply: ApiKey }),
  };
}

async function onStore(flags: StorageFlags, use: Use): Promise<void> {
  const storage = storageOf(flags);
  const { withStoredKeys } = await import("@headwater/server");
  let opened = false;
  try {
    await withStoredKeys(storage, (keys) => {
      opened = true;
      return use(keys, `the store at ${storage.clickhouse?.url ?? storage.dataDir}`);
    });
  } catch (error) {
    if (opened || storage.clickhouse || !(error instanceof InputError)) throw error;
    throw new InputError(`${error.message} To go through a running server, give --url and not --data.`);
  }
}
