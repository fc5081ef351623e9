import { median } from "d3";

export const REPEATS = 5;

export async function secondsOf(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

export async function medianSecondsOf(work: () => unknown): Promise<number> {
  const times: number[] = [];
  while (times.length < REPEATS) times.push(await secondsOf(work));
  return median(times) as number;
}

/** Processor time of all threads, which other work on the machine disturbs less than it does the clock. */
export function cpuSeconds(work: () => unknown): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}
