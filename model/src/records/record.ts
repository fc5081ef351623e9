import { z } from "zod";
import type { Json, JsonObject } from "../plumbing/json.ts";

export const json = z.unknown() as z.ZodType<Json>;

/** Bytes are base64. An integer that a double cannot hold, NaN and the infinities are strings. */
const attributes = z.record(z.string(), json) as z.ZodType<JsonObject>;

/** Nanoseconds since the epoch, in decimal, because a double would round them. "0" is no time at all. */
export const nanos = z.string().regex(/^\d+$/);

const traceId = z.string().regex(/^[0-9a-f]{32}$/);
const spanId = z.string().regex(/^[0-9a-f]{16}$/);

/** A span or log record as it arrived. It is plain JSON, and it never changes. */
export const TraceRecord = z.object({
  signal: z.enum(["span", "log"]),
  traceId,
  /** For a log record, the span that it belongs to, if any. */
  spanId: spanId.or(z.literal("")),
  parentSpanId: spanId.or(z.literal("")),
  /** For a log record, its event name. */
  name: z.string(),
  /** OTLP's span kind. */
  kind: z.int(),
  start: nanos,
  end: nanos,
  status: z.object({ code: z.enum(["unset", "ok", "error"]), message: z.string() }),
  attributes,
  /** Only log records have one. */
  body: json.optional(),
  /** Only log records that state one. `number` is OTLP's, from 1 (trace) to 24 (fatal), or 0 if only text was given. */
  severity: z.object({ number: z.int(), text: z.string() }).optional(),
  events: z.array(z.object({ time: nanos, name: z.string(), attributes })),
  links: z.array(z.object({ traceId, spanId, attributes })),
  /** How many attributes, events and links the sender's own limits dropped. */
  dropped: z.int(),
  resource: attributes,
  scope: z.object({ name: z.string(), version: z.string() }),
});
export type TraceRecord = z.infer<typeof TraceRecord>;

/** A log record that says nothing yet. */
export function bareLog(traceId: string, at = "0"): TraceRecord {
  return {
    signal: "log",
    traceId,
    spanId: "",
    parentSpanId: "",
    name: "",
    kind: 0,
    start: at,
    end: at,
    status: { code: "unset", message: "" },
    attributes: {},
    events: [],
    links: [],
    dropped: 0,
    resource: {},
    scope: { name: "", version: "" },
  };
}
