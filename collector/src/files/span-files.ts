// What the formats that hold spans, but are not OTLP, have in common.
import { createHash } from "node:crypto";
import { groupRuns, InputError, type JsonObject, type Limits, type TraceRecord } from "@headwater/model";
import { type CountMore, newTally } from "../crowding.ts";
import { expected, FieldError, object, under, within } from "../fields.ts";
import { parseIsoTime } from "../iso-time.ts";
import { checkDepth, limitRecord } from "../limits.ts";
import { type Item, lineLabel } from "./documents.ts";
import type { FileContext } from "./format.ts";

/** Gathers a file's spans. A bad one is reported, and does not cost the rest. */
export class SpanList {
  private readonly records: TraceRecord[] = [];
  private firstFault: string | undefined;
  private readonly tally: CountMore;

  constructor(private readonly context: FileContext) {
    this.tally = newTally(context.limits);
  }

  add({ line, path }: Pick<Item, "line" | "path">, read: () => TraceRecord): void {
    this.tally("records", 1);
    try {
      this.records.push(limitRecord(read(), this.context.limits));
    } catch (error) {
      if (!(error instanceof FieldError)) throw error;
      const fault = `${lineLabel(line)}1 span rejected: ${(under(path, error) as Error).message}`;
      this.firstFault ??= fault;
      this.context.warn(fault);
    }
  }

  runs(): TraceRecord[][] {
    if (this.records.length === 0) throw new InputError(this.firstFault ?? "the file holds no spans");
    return [...groupRuns(this.records).values()];
  }
}

/** Absent attributes are none. */
export function plainAttributes(value: unknown, path: string, limits: Limits): JsonObject {
  const attributes = object(value ?? {}, path) as JsonObject;
  for (const value of Object.values(attributes)) within(path, () => checkDepth(value, limits));
  return attributes;
}

/** An id of any form as hex of the given length. The same id always gives the same digits. */
export function asHexId(value: unknown, digits: number, path: string): string {
  if (typeof value !== "string" || value === "") throw expected(path, "an id", value);
  const hex = value.replaceAll("-", "").toLowerCase();
  if (hex.length === digits && /^[0-9a-f]*[1-9a-f][0-9a-f]*$/.test(hex)) return hex;
  return createHash("sha256").update(value).digest("hex").slice(0, digits);
}

/** Nanoseconds since 1970, from ISO 8601 text, `[seconds, nanoseconds]`, or a number whose size tells its unit. */
export function readTime(value: unknown, path: string): bigint {
  const time = value == null ? 0n : timeOf(value);
  if (time === undefined || time < 0n || time >= 2n ** 64n) throw expected(path, "a time since 1970", value);
  return time;
}

function timeOf(value: unknown): bigint | undefined {
  if (Array.isArray(value)) {
    return value.length === 2 && value.every(Number.isInteger)
      ? BigInt(value[0]) * 10n ** 9n + BigInt(value[1])
      : undefined;
  }
  if (typeof value === "string" && /^\d{18,20}$/.test(value)) return BigInt(value);
  const number = unquoted(value);
  if (typeof number === "number")
    return scaled(number, number < 1e11 ? 1e9 : number < 1e14 ? 1e6 : number < 1e17 ? 1e3 : 1);
  return parseIsoTime(value);
}

/** A length or time in microseconds, as nanoseconds. */
export function readMicroseconds(value: unknown, path: string): bigint {
  const number = unquoted(value ?? 0);
  const nanoseconds = typeof number === "number" ? scaled(number, 1e3) : undefined;
  if (nanoseconds === undefined || nanoseconds < 0n || nanoseconds >= 2n ** 63n) {
    throw expected(path, "a number of microseconds", value);
  }
  return nanoseconds;
}

function unquoted(value: unknown): unknown {
  return typeof value === "string" && /^\d+(?:\.\d+)?$/.test(value) ? Number(value) : value;
}

function scaled(number: number, unit: number): bigint | undefined {
  if (!Number.isFinite(number)) return undefined;
  return BigInt(Math.trunc(number)) * BigInt(unit) + BigInt(Math.round((number % 1) * unit));
}

/** OTLP's number for a span kind, however its name is dressed. */
export function spanKindOf(name: unknown): number {
  return ["internal", "server", "client", "producer", "consumer"].indexOf(lastWord(name)) + 1;
}

export function statusCodeOf(name: unknown): TraceRecord["status"]["code"] {
  const word = lastWord(name);
  return word === "ok" || word === "error" ? word : "unset";
}

/** `SpanKind.CLIENT` and `SPAN_KIND_CLIENT` give `client`. */
function lastWord(name: unknown): string {
  return typeof name === "string" ? (name.toLowerCase().split(/[._]/).at(-1) ?? "") : "";
}
