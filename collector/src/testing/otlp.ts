import protobuf from "protobufjs";

export const TRACE_ID = "0af7651916cd43dd8448eb211c80319c";
export const SPAN_ID = "b7ad6b7169203331";

export const span = (fields = {}) => ({ traceId: TRACE_ID, spanId: SPAN_ID, name: "step", ...fields });
export const request = (...spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
export const logsRequest = (...logRecords) => ({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
export const withValue = (value, key = "k") => span({ attributes: [{ key, value }] });

// A sender's view of the protocol, kept apart from the collector's own so that a slip in one shows.
const { root } = protobuf.parse(`
  syntax = "proto3";
  message Traces { repeated Group resource_spans = 1; }
  message Group { Resource resource = 1; repeated Scoped scope_spans = 2; }
  message Resource { repeated Pair attributes = 1; }
  message Scoped { Scope scope = 1; repeated Span spans = 2; }
  message Scope { string name = 1; string version = 2; }
  message Span {
    bytes trace_id = 1; bytes span_id = 2; string trace_state = 3; bytes parent_span_id = 4; string name = 5;
    int32 kind = 6; fixed64 start_time_unix_nano = 7; fixed64 end_time_unix_nano = 8; repeated Pair attributes = 9;
    uint32 dropped_attributes_count = 10; repeated Event events = 11; repeated Link links = 13; Status status = 15;
  }
  message Event { fixed64 time_unix_nano = 1; string name = 2; repeated Pair attributes = 3; }
  message Link { bytes trace_id = 1; bytes span_id = 2; repeated Pair attributes = 4; }
  message Status { string message = 2; int32 code = 3; }
  message Pair { string key = 1; Value value = 2; }
  message Value {
    oneof value {
      string string_value = 1; bool bool_value = 2; int64 int_value = 3; double double_value = 4;
      Values array_value = 5; Pairs kvlist_value = 6; bytes bytes_value = 7;
    }
  }
  message Values { repeated Value values = 1; }
  message Pairs { repeated Pair values = 1; }

  message Log {
    fixed64 time_unix_nano = 1; Value body = 5; repeated Pair attributes = 6; bytes trace_id = 9; bytes span_id = 10;
    fixed64 observed_time_unix_nano = 11; string event_name = 12; int32 severity_number = 2; string severity_text = 3;
  }
  message Metric { string name = 1; string description = 2; Values gauge = 5; Values sum = 7; }
  message Response { Partial partial_success = 1; }
  message Partial { int64 rejected_spans = 1; string error_message = 2; }
  message RpcStatus { int32 code = 1; string message = 2; }
`);

export function encode(name, fields) {
  const type = root.lookupType(name);
  return Buffer.from(type.encode(type.fromObject(fields)).finish());
}

export function decode(name, bytes) {
  const type = root.lookupType(name);
  return type.toObject(type.decode(bytes), { longs: String });
}

/** The protobuf form of an OTLP JSON request. Of logs, it keeps only the records. */
export function toProtobuf(json) {
  const idsAsBytes = (key, value) => (/^(trace|span|parentSpan)Id$/.test(key) ? Buffer.from(value, "hex") : value);
  const fields = JSON.parse(JSON.stringify(json), idsAsBytes);
  if (!fields.resourceLogs) return encode("Traces", fields);
  const logs = fields.resourceLogs.flatMap(({ scopeLogs }) => scopeLogs.flatMap(({ logRecords }) => logRecords));
  return envelope(...logs.map((log) => encode("Log", log)));
}

/** Requests as the OpenTelemetry Collector's file exporter writes them. */
export function lengthPrefixed(...requests) {
  const lengthOf = (bytes) => Buffer.from(bytes.length.toString(16).padStart(8, "0"), "hex");
  return Buffer.concat(requests.flatMap((bytes) => [lengthOf(bytes), bytes]));
}

/** Bytes as one length-delimited field, for what no encoder would write. */
export const field = (number, bytes) =>
  Buffer.from(
    protobuf.Writer.create()
      .uint32((number << 3) | 2)
      .bytes(bytes)
      .finish(),
  );

/** Encoded items in the envelope that all signals share. */
export const envelope = (...items) => field(1, field(2, Buffer.concat(items.map((item) => field(2, item)))));
