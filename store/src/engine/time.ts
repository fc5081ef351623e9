const MAX_UINT64 = 2n ** 64n - 1n;

export function nowNanos(): bigint {
  return BigInt(Date.now()) * 1_000_000n;
}

/** A sender's time may be absurd, and a UInt64 column would wrap it round. */
export function timeColumn(nanos: string): string {
  return nanos.length < 20 || BigInt(nanos) <= MAX_UINT64 ? nanos : `${MAX_UINT64}`;
}
