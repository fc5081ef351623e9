// The flags that say where a store is. Secrets have variables only, since other users can read a command line.
import { resolve } from "node:path";
import { InputError } from "@headwater/model";
import type { StorageOptions } from "@headwater/server";
import { type Command, InvalidArgumentError } from "commander";
import { readPem } from "../files/text-file.ts";
import { httpUrl, notEmpty, setting, wholeNumber, withGroup } from "./common.ts";

const SHORTEST_SECRET = 32;
const DAY_SECONDS = 86_400;

const clickhouseUrl = httpUrl(
  "http://clickhouse:8123",
  "They go in --clickhouse-user and HEADWATER_CLICKHOUSE_PASSWORD.",
);

export interface StorageFlags {
  data: string;
  clickhouseUrl?: string;
  clickhouseDatabase: string;
  clickhouseUser: string;
  clickhouseCa?: string;
  clickhouseCluster?: string;
  clickhouseTimeoutSeconds: number;
  maxQuerySeconds?: number;
  maxQueryMemoryBytes?: number;
}

export function withStorage(command: Command): Command {
  return withGroup(command, "Storage:", [
    setting("--data <dir>", "where runs are stored, unless in a ClickHouse server", notEmpty, ".headwater"),
    setting("--clickhouse-url <url>", "a ClickHouse server's HTTP address", clickhouseUrl, undefined),
    setting("--clickhouse-database <name>", "the database there", notEmpty, "headwater"),
    setting("--clickhouse-user <name>", "its password is HEADWATER_CLICKHOUSE_PASSWORD", notEmpty, "default"),
    setting("--clickhouse-ca <file>", "the authorities to trust for https, in PEM", notEmpty, undefined),
    setting("--clickhouse-cluster <name>", "replicate and shard the tables over it", clusterName, undefined),
    setting(
      "--clickhouse-timeout-seconds <n>",
      "the silence after which a request fails",
      wholeNumber(1, DAY_SECONDS),
      120,
    ),
  ]);
}

export function withQueryCaps(command: Command): Command {
  return withGroup(command, "Limits:", [
    setting("--max-query-seconds <n>", "one query across runs", wholeNumber(1, DAY_SECONDS), 30),
    setting("--max-query-memory-bytes <n>", "one query across runs", wholeNumber(1), 2 ** 31),
  ]);
}

export function storageOf(flags: StorageFlags): StorageOptions {
  const { HEADWATER_SECRET: secret } = process.env;
  const { maxQuerySeconds: seconds, maxQueryMemoryBytes: memoryBytes } = flags;
  return {
    dataDir: resolve(flags.data),
    clickhouse: clickhouseOf(flags),
    secret: secret === undefined ? undefined : longEnough(secret, "HEADWATER_SECRET"),
    queryCaps: seconds && memoryBytes ? { seconds, memoryBytes } : undefined,
  };
}

export const placeOf = ({ clickhouse, dataDir }: StorageOptions): string =>
  clickhouse ? `the database ${clickhouse.database} at ${clickhouse.url}` : dataDir;

export function signingSecrets(): string[] {
  const { HEADWATER_SIGNING_SECRETS: list } = process.env;
  return list ? list.split(",").map((secret) => longEnough(secret, "Each of HEADWATER_SIGNING_SECRETS")) : [];
}

function longEnough(secret: string, what: string): string {
  if (secret.trim().length >= SHORTEST_SECRET) return secret.trim();
  throw new InputError(`${what} needs ${SHORTEST_SECRET} characters or more. Try: openssl rand -hex 32`);
}

function clickhouseOf(flags: StorageFlags): StorageOptions["clickhouse"] {
  const { clickhouseUrl: url, clickhouseCa: caFile, clickhouseCluster: cluster } = flags;
  if (caFile && !url?.startsWith("https:")) throw new InputError("--clickhouse-ca needs an https --clickhouse-url.");
  if (cluster && !url) throw new InputError("--clickhouse-cluster needs --clickhouse-url.");
  if (!url) return undefined;
  return {
    url,
    database: flags.clickhouseDatabase,
    username: flags.clickhouseUser,
    password: process.env.HEADWATER_CLICKHOUSE_PASSWORD ?? "",
    ca: readPem(caFile),
    cluster,
    timeoutSeconds: flags.clickhouseTimeoutSeconds,
  };
}

function clusterName(text: string): string {
  if (!/^[\w.-]+$/.test(text)) throw new InvalidArgumentError("A cluster's name has letters, digits, . - and _.");
  return text;
}
