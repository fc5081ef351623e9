// Starting Headwater, sending it traffic, and waiting for it to finish.
import { setTimeout as sleep } from "node:timers/promises";
import { type Started, start } from "./processes.ts";

const SENDERS = 4;

export const serve = (settings: Record<string, string>): Promise<Started> =>
  start(["dist/headwater.js", "serve", "--port", "0"], /ready at (\S+)\s/, settings);

async function accepts(url: string, body: Uint8Array): Promise<boolean> {
  const headers = { "content-type": "application/x-protobuf" };
  const reply = await fetch(`${url}/v1/traces`, { method: "POST", headers, body: Buffer.from(body) });
  await reply.arrayBuffer();
  if (!reply.ok && reply.status !== 503) throw new Error(`A request was refused with ${reply.status}.`);
  return reply.ok;
}

export async function sendAll(url: string, requests: Iterable<Uint8Array>): Promise<void> {
  const unsent = requests[Symbol.iterator]();
  async function keepSending(): Promise<void> {
    for (let next = unsent.next(); !next.done; next = unsent.next()) {
      while (!(await accepts(url, next.value))) await sleep(1000);
    }
  }
  await Promise.all(Array.from({ length: SENDERS }, keepSending));
}

export const get = async (url: string): Promise<string> => (await fetch(url)).text();

/** Until every run is listed as ended, and the log has a seal for each. Looking costs little beside the work. */
export async function allDone(api: string, analyzer: string, runs: number): Promise<void> {
  const sealed = async (): Promise<boolean> =>
    JSON.parse(JSON.parse(await get(`${api}/api/v1/audit/checkpoint`)).statement).size > runs;
  const analysed = async (): Promise<boolean> =>
    !/^headwater_(analysis_lag_seconds|consumer_lag_messages\S*) (?!0$)/m.test(await get(`${analyzer}/metrics`)) &&
    JSON.parse(await get(`${api}/api/v1/runs?limit=1`)).total === runs;
  while (!((await analysed()) && (await sealed()))) await sleep(1000);
}
