// Starting Headwater, sending it traffic, and waiting for it to finish.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { inNewFolder } from "./folder.ts";
import { type Started, start } from "./processes.ts";

const SENDERS = 8;
/** More than the sealer waits, even behind Kafka. */
const SEALER_PAUSE_MS = 4500;

export const serve = (settings: Record<string, string>): Promise<Started> =>
  start(["dist/headwater.js", "serve", "--port", "0"], /ready at (\S+)\s/, settings);

/** An embedded server with its defaults, on an empty folder. */
export function withServer<Result>(work: (url: string, pid: number) => Promise<Result>): Promise<Result> {
  return inNewFolder(async (folder) => {
    const { said, pid, stop } = await serve({ HEADWATER_DATA: folder });
    return work(said[0], pid).finally(stop);
  });
}

interface Stack extends Started {
  /** What has a server use it. */
  settings: Record<string, string>;
  ask(sql: string): Promise<string>;
}

/** A Kafka broker and a ClickHouse server. */
export async function startStack(): Promise<Stack> {
  const stack = await start(["test/stack/main.mjs"], /BROKERS=(\S+) \w+=(\S+)\n/);
  const [brokers, clickhouse] = stack.said;
  const settings = {
    HEADWATER_KAFKA_BROKERS: brokers,
    HEADWATER_KAFKA_REPLICAS: "1",
    HEADWATER_CLICKHOUSE_URL: clickhouse,
    HEADWATER_SECRET: randomBytes(32).toString("hex"),
  };
  return { ...stack, settings, ask: (sql) => get(`${clickhouse}/?query=${encodeURIComponent(sql)}`) };
}

async function accepts(url: string, body: Uint8Array): Promise<boolean> {
  const headers = { "content-type": "application/x-protobuf" };
  const reply = await fetch(`${url}/v1/traces`, { method: "POST", headers, body: Buffer.from(body) });
  await reply.arrayBuffer();
  if (!reply.ok && reply.status !== 503) throw new Error(`A request was refused with ${reply.status}.`);
  return reply.ok;
}

export async function send(url: string, request: Uint8Array): Promise<void> {
  while (!(await accepts(url, request))) await sleep(1000);
}

export async function sendAll(url: string, requests: Iterable<Uint8Array>, senders = SENDERS): Promise<void> {
  const unsent = requests[Symbol.iterator]();
  async function keepSending(): Promise<void> {
    for (let next = unsent.next(); !next.done; next = unsent.next()) await send(url, next.value);
  }
  await Promise.all(Array.from({ length: senders }, keepSending));
}

export async function get(url: string): Promise<string> {
  const reply = await fetch(url);
  const text = await reply.text();
  if (!reply.ok) throw new Error(`${url} was answered with ${reply.status}: ${text.slice(0, 300)}`);
  return text;
}

export async function metric(url: string, name: string): Promise<number> {
  const [, value] = new RegExp(`^${name} (.+)$`, "m").exec(await get(`${url}/metrics`)) ?? [];
  if (value === undefined) throw new Error(`The server has no metric ${name}.`);
  return Number(value);
}

/** Until every run is listed, and the log of seals has stopped growing. Gives `performance.now()` of when the work ended. */
export async function allDone(api: string, analyzer: string, runs: number): Promise<number> {
  const entries = async (): Promise<number> =>
    JSON.parse(JSON.parse(await get(`${api}/api/v1/audit/checkpoint`)).statement).size;
  const analysed = async (): Promise<boolean> =>
    !/^headwater_(analysis_lag_seconds|consumer_lag_messages\S*) (?!0$)/m.test(await get(`${analyzer}/metrics`)) &&
    JSON.parse(await get(`${api}/api/v1/runs?limit=1`)).total === runs;
  while (!(await analysed())) await sleep(500);
  let last = { size: await entries(), at: performance.now() };
  while (last.size <= runs || performance.now() - last.at < SEALER_PAUSE_MS) {
    await sleep(500);
    const size = await entries();
    if (size > last.size) last = { size, at: performance.now() };
  }
  return last.at;
}
