import type { HrTime } from "@opentelemetry/api";
import { guard } from "./guard.ts";

/** Each reading is later than the one before, so steps that follow one another never overlap. */
export type Clock = () => HrTime;

const SECOND = 1_000_000_000n;
const wallClock = (): bigint => BigInt(Date.now()) * 1_000_000n;

let offset = wallClock() - process.hrtime.bigint();

function realTime(): bigint {
  const time = offset + process.hrtime.bigint();
  // The monotonic clock stands still while the machine sleeps.
  const lag = wallClock() - time;
  if (lag <= SECOND) return time;
  offset += lag;
  return time + lag;
}

function rising(read: () => bigint): Clock {
  let last = 0n;
  return () => {
    const time = read();
    last = time > last ? time : last + 1n;
    return [Number(last / SECOND), Number(last % SECOND)];
  };
}

const realClock = rising(realTime);

/** `simulated` gives milliseconds since 1970. */
export function clock(simulated: (() => number) | undefined): Clock {
  if (!simulated) return realClock;
  return rising(() => guard("the clock's time", () => BigInt(Math.round(simulated() * 1000)) * 1000n) ?? realTime());
}
