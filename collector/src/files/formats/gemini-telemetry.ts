import { bareLog, fieldsOf, type JsonObject, type Limits, label, type TraceRecord } from "@headwater/model";
import { FieldError } from "../../fields.ts";
import { checkDepth } from "../../limits.ts";
import { madeUpTraceId } from "../../otlp/log.ts";
import { optionalId } from "../../otlp/scalars.ts";
import { plainAttributes, readTime } from "../span-files.ts";
import { spanRows } from "../span-rows.ts";
import { readDumpedSpan, senderOf } from "./span-dump.ts";

/** Gemini CLI's file exporter prints the JavaScript SDK's own objects: spans, log records and metrics. */
export const geminiTelemetry = spanRows({
  name: "gemini-cli-telemetry",
  description: "Gemini CLI's telemetry file",
  isRow: (row) => label(fieldsOf(row.attributes)["event.name"])?.startsWith("gemini_cli.") === true,
  spansOf: (rows) => rows.filter(({ value }) => !("scopeMetrics" in fieldsOf(value))),
  read: (row, limits) => ("startTime" in row ? readDumpedSpan(row, limits) : readLog(row, limits)),
});

function readLog(log: JsonObject, limits: Limits): TraceRecord {
  const attributes = plainAttributes(log.attributes, "attributes", limits);
  const { traceId, spanId } = fieldsOf(log._spanContext ?? log.spanContext);
  // An object that was printed before reads "[Circular]".
  const time = [log._hrTime, log.hrTime].find(Array.isArray) ?? attributes["event.timestamp"];
  const body = log._body ?? log.body;
  checkDepth(body, limits);
  const record: TraceRecord = {
    ...bareLog(optionalId(traceId, 16, "traceId"), `${readTime(time, "hrTime")}`),
    spanId: optionalId(spanId, 8, "spanId"),
    name: label(attributes["event.name"]) ?? "",
    attributes,
    ...(body == null ? {} : { body }),
    ...senderOf(log, limits),
  };
  record.traceId ||= madeUpTraceId(record);
  if (record.traceId === "") throw new FieldError("attributes", "name no event and no session");
  return record;
}
