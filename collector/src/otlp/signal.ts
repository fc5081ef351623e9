import { InputError } from "@headwater/model";
import type { Fields } from "../fields.ts";
import { type WireField, wireFields } from "./wire.ts";

/** The kinds of telemetry that become records. */
export type Signal = "traces" | "logs";
export type AnySignal = Signal | "metrics";

export const NO_METRICS =
  "Headwater takes traces and logs, not metrics; set OTEL_METRICS_EXPORTER=none, or send metrics elsewhere";

export function wrongSignal(found: AnySignal, wanted: Signal): InputError {
  const advice = found === "metrics" ? NO_METRICS : `over HTTP, ${found} go to /v1/${found}`;
  return new InputError(`this is OTLP ${found}, not ${wanted}; ${advice}`);
}

/** What each signal calls the request's list. `batches` is Grafana Tempo's name. */
export const GROUP_KEYS: Record<AnySignal, string[]> = {
  traces: ["resourceSpans", "resource_spans", "batches"],
  logs: ["resourceLogs", "resource_logs"],
  metrics: ["resourceMetrics", "resource_metrics"],
};

export function signalsOfJson(request: Fields): AnySignal[] {
  return (Object.keys(GROUP_KEYS) as AnySignal[]).filter((signal) =>
    GROUP_KEYS[signal].some((key) => request[key] != null),
  );
}

const [VARINT, FIXED64, BYTES] = [0, 1, 2];
const tag = (field: number, wireType: number): number => (field << 3) | wireType;

const TRACE_ID_OR_METRIC_NAME = tag(1, BYTES);
const SPAN_TIMES = [tag(7, FIXED64), tag(8, FIXED64)];
const LOG_TIMES_SEVERITY_AND_ATTRIBUTES = [tag(1, FIXED64), tag(11, FIXED64), tag(2, VARINT), tag(6, BYTES)];
const METRIC_DATA = [5, 7, 9, 10, 11].map((field) => tag(field, BYTES));
const METRIC_NAME = /^[a-z][\w./:-]*$/i;

/** A request holds groups in its field 1, a group holds scopes in its field 2, and so does a scope its items. */
const PATH_TO_ITEMS = [1, 2, 2].map((field) => tag(field, BYTES));
const ITEMS_LOOKED_AT = 10;
const FIELDS_LOOKED_AT = 1000;

/** In protobuf all signals share one envelope. Only the field numbers and wire types of an item tell them apart. */
export function signalOfProtobuf(request: Uint8Array): AnySignal | undefined {
  const seen = new Set<AnySignal | undefined>();
  let looks = 0;
  for (const item of nestedFields(request, PATH_TO_ITEMS)) {
    seen.add(signalOfItem(item));
    if (++looks === ITEMS_LOOKED_AT) break;
  }
  // One damaged item may look like another signal, and must not cost its batch.
  seen.delete(undefined);
  return seen.size === 1 ? [...seen][0] : undefined;
}

function* nestedFields(message: Uint8Array, [wanted, ...deeper]: number[]): Generator<Uint8Array> {
  for (const field of firstFields(message)) {
    if (field?.tag !== wanted || field.start === field.end) continue;
    const content = message.subarray(field.start, field.end);
    if (deeper.length > 0) yield* nestedFields(content, deeper);
    else yield content;
  }
}

function* firstFields(message: Uint8Array): Generator<WireField | undefined> {
  let looks = 0;
  for (const field of wireFields(message)) {
    yield field;
    if (++looks === FIELDS_LOOKED_AT) return;
  }
}

function signalOfItem(item: Uint8Array): AnySignal | undefined {
  const fields = new Map<number, WireField>();
  for (const field of firstFields(item)) {
    // Corrupt bytes are of no signal. The item's reader reports them.
    if (field === undefined) return undefined;
    fields.set(field.tag, field);
  }
  const has = (tag: number): boolean => fields.has(tag);
  if (SPAN_TIMES.some(has)) return "traces";
  const first = fields.get(TRACE_ID_OR_METRIC_NAME);
  if (!first) return LOG_TIMES_SEVERITY_AND_ATTRIBUTES.some(has) ? "logs" : undefined;
  const name = new TextDecoder().decode(item.subarray(first.start, first.end));
  return METRIC_NAME.test(name) && METRIC_DATA.some(has) ? "metrics" : "traces";
}
