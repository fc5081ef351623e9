const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[+-]\d\d:?\d\d)?$/;

/** Nanoseconds since 1970. A time with no zone is read as UTC, so that every machine makes the same records. */
export function parseIsoTime(value: unknown): bigint | undefined {
  const [, day, clock, fraction = "", zone = "Z"] = (typeof value === "string" && ISO_TIME.exec(value)) || [];
  const milliseconds = Date.parse(`${day}T${clock}${zone}`);
  if (!day || Number.isNaN(milliseconds)) return undefined;
  return BigInt(milliseconds) * 1_000_000n + BigInt(fraction.slice(0, 9).padEnd(9, "0"));
}
