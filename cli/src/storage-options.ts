// The flags that say where a store is. Secrets have variables only, since other users can read a command line.
import { resolve } from "node:path";
import { InputError } from "@headwater/model";
import type { StorageOptions } from "@headwater/server";
import type { Command } from "commander";
import { notEmpty, serverUrl, setting } from "./options.ts";

const SHORTEST_SECRET = 32;

export interface StorageFlags {
  data: string;
  clickhouseUrl?: string;
  clickhouseDatabase: string;
  clickhouseUser: string;
}

export function withStorage(command: Command): Command {
  const options = [
    setting("--data <dir>", "where runs are stored, unless in a ClickHouse server", notEmpty, ".headwater"),
    setting("--clickhouse-url <url>", "a ClickHouse server's HTTP address", serverUrl, undefined),
    setting("--clickhouse-database <name>", "the database there", notEmpty, "headwater"),
    setting("--clickhouse-user <name>", "its password is HEADWATER_CLICKHOUSE_PASSWORD", notEmpty, "default"),
  ];
  for (const option of options) command.addOption(option.helpGroup("Storage:"));
  return command;
}

export function storageOf(flags: StorageFlags): StorageOptions {
  const { HEADWATER_SECRET: secret, HEADWATER_CLICKHOUSE_PASSWORD: password = "" } = process.env;
  if (secret !== undefined && secret.trim().length < SHORTEST_SECRET)
    throw new InputError(`HEADWATER_SECRET needs ${SHORTEST_SECRET} characters or more. Try: openssl rand -hex 32`);
  const { clickhouseUrl: url, clickhouseDatabase: database, clickhouseUser: username } = flags;
  return {
    dataDir: resolve(flags.data),
    clickhouse: url === undefined ? undefined : { url, database, username, password },
    secret: secret?.trim(),
  };
}
