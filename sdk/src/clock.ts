import type { HrTime } from "@opentelemetry/api";

const SECOND = 1_000_000_000n;
const wallClock = (): bigint => BigInt(Date.now()) * 1_000_000n;

let offset = wallClock() - process.hrtime.bigint();
let last = 0n;

/** Each reading is later than the one before, so steps that follow one another never overlap. */
export function now(): HrTime {
  let time = offset + process.hrtime.bigint();
  // The monotonic clock stands still while the machine sleeps.
  const lag = wallClock() - time;
  if (lag > SECOND) {
    offset += lag;
    time += lag;
  }
  last = time > last ? time : last + 1n;
  return [Number(last / SECOND), Number(last % SECOND)];
}
