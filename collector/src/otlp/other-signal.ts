import { InputError } from "@headwater/model";
import protobuf from "protobufjs";
import type { Fields } from "../fields.ts";

type OtherSignal = "logs" | "metrics";

export class OtherSignalError extends InputError {
  constructor(signal: OtherSignal) {
    super(`this is OTLP ${signal}, not traces; only spans are read here`);
  }
}

export function otherSignalOfJson(request: Fields): OtherSignal | undefined {
  if (request.resourceLogs ?? request.resource_logs) return "logs";
  if (request.resourceMetrics ?? request.resource_metrics) return "metrics";
  return undefined;
}

/** In protobuf all signals share one envelope. Only the field numbers and wire types of an item tell them apart. */
export function otherSignalOfProtobuf(item: Uint8Array): OtherSignal | undefined {
  const fields = wireFields(item);
  const has = (tag: number): boolean => fields.has(tag);
  if (SPAN_TIMES.some(has)) return undefined;
  if (LOG_TIMES_AND_SEVERITY.some(has)) return "logs";
  const name = new TextDecoder().decode(fields.get(tag(1, BYTES)));
  return METRIC_NAME.test(name) && METRIC_DATA.some(has) ? "metrics" : undefined;
}

const [VARINT, FIXED64, BYTES] = [0, 1, 2];
const tag = (field: number, wireType: number): number => (field << 3) | wireType;

const SPAN_TIMES = [tag(7, FIXED64), tag(8, FIXED64)];
const LOG_TIMES_AND_SEVERITY = [tag(1, FIXED64), tag(11, FIXED64), tag(2, VARINT)];
const METRIC_DATA = [5, 7, 9, 10, 11].map((field) => tag(field, BYTES));
const METRIC_NAME = /^[a-z][\w./:-]*$/i;

function wireFields(message: Uint8Array): Map<number, Uint8Array | undefined> {
  const fields = new Map<number, Uint8Array | undefined>();
  const reader = protobuf.Reader.create(message);
  try {
    while (reader.pos < reader.len) {
      const next = reader.uint32();
      const wireType = next & 7;
      fields.set(next, wireType === BYTES ? reader.bytes() : undefined);
      if (wireType !== BYTES) reader.skipType(wireType);
    }
    return fields;
  } catch {
    // Corrupt bytes are of no signal. The span reader reports them.
    return new Map();
  }
}
