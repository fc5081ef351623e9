import { createHash } from "node:crypto";
import { canonicalJson, type Limits, NO_RUN_KEY, runKeyOf, type TraceRecord } from "@headwater/model";
import { text, within } from "../fields.ts";
import { limitRecord } from "../limits.ts";
import { readAttributes, readValue } from "./attributes.ts";
import { openMessage } from "./protobuf.ts";
import { enumeration, nanos, optionalId } from "./scalars.ts";
import { droppedAttributes, type Sender } from "./span.ts";

const LEVELS = ["TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL"];
/** By OTLP's number. */
const SEVERITY_NAMES = ["UNSPECIFIED", ...LEVELS.flatMap((level) => ["", 2, 3, 4].map((step) => level + step))];

/** Gives nothing for an application's ordinary log line, which no trace, run key or event name ties to a run. */
export function readLog(message: unknown, { resource, scope }: Sender, limits: Limits): TraceRecord | undefined {
  const log = openMessage("LogRecord", message);
  const attributes = readAttributes(log.attributes, limits);
  const body = within("body", () => readValue(log.body, limits));
  const stated = nanos(log.timeUnixNano ?? log.time_unix_nano, "timeUnixNano");
  const observed = nanos(log.observedTimeUnixNano ?? log.observed_time_unix_nano, "observedTimeUnixNano");
  const time = stated === "0" ? observed : stated;
  const olderName = attributes["event.name"];
  const severity = {
    number: enumeration(
      log.severityNumber ?? log.severity_number,
      "SEVERITY_NUMBER_",
      SEVERITY_NAMES,
      "severityNumber",
    ),
    text: text(log.severityText ?? log.severity_text, "severityText"),
  };

  const record: TraceRecord = {
    signal: "log",
    traceId: optionalId(log.traceId ?? log.trace_id, 16, "traceId"),
    spanId: optionalId(log.spanId ?? log.span_id, 8, "spanId"),
    parentSpanId: "",
    name: text(log.eventName ?? log.event_name, "eventName") || (typeof olderName === "string" ? olderName : ""),
    kind: 0,
    start: time,
    end: time,
    status: { code: "unset", message: "" },
    attributes,
    ...(body === null ? {} : { body }),
    ...(severity.number === 0 && severity.text === "" ? {} : { severity }),
    events: [],
    links: [],
    dropped: droppedAttributes(log),
    resource,
    scope,
  };
  record.traceId ||= madeUpTraceId(record);
  return record.traceId === "" ? undefined : limitRecord(record, limits);
}

/** It follows from what was sent, so a second delivery gives the same record. */
export function madeUpTraceId(record: TraceRecord): string {
  const key = runKeyOf(record);
  if (key.rank !== NO_RUN_KEY) return digest({ run: key.id }).slice(0, 32);
  return record.name === "" ? "" : digest({ ...record, ...originDigests(record) }).slice(0, 32);
}

/** Many records share these, and they may be large. */
const sharedDigests = new WeakMap<object, string>();

function originDigests({ resource, scope }: Sender): object {
  for (const shared of [resource, scope]) if (!sharedDigests.has(shared)) sharedDigests.set(shared, digest(shared));
  return { resource: sharedDigests.get(resource), scope: sharedDigests.get(scope) };
}

function digest(value: object): string {
  return createHash("sha256").update(canonicalJson(value)).digest("hex");
}
