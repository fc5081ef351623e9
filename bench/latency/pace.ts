// Sending by the clock, as many agents would: a slow reply holds back no later request.
import { setTimeout as sleep } from "node:timers/promises";
import { send } from "../support/client.ts";
import type { Traffic } from "../support/traffic.ts";

/** For each request, the milliseconds from when it was due until it was acknowledged. */
export async function sendAtRate(url: string, { requests, spans }: Traffic, spansASecond: number): Promise<number[]> {
  const gapMs = (1000 * spans) / spansASecond / requests.length;
  const began = performance.now();
  return Promise.all(
    requests.map(async (request, at) => {
      const due = began + at * gapMs;
      await sleep(due - performance.now());
      await send(url, request);
      return performance.now() - due;
    }),
  );
}

/** Takes a sample, again and again, until the work ends. */
export async function sampleDuring<Sample>(
  work: Promise<unknown>,
  pauseMs: number,
  take: () => Promise<Sample>,
): Promise<Sample[]> {
  let ended = false;
  const end = (): void => {
    ended = true;
  };
  work.then(end, end);
  const samples: Sample[] = [];
  while (!ended) {
    samples.push(await take());
    await sleep(pauseMs);
  }
  return samples;
}
