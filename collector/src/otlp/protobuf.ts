import { createRequire } from "node:module";
import type Protobuf from "protobufjs";
import type { Counted, CountMore } from "../crowding.ts";
import { FieldError, type Fields, object } from "../fields.ts";
import { wireFields } from "./wire.ts";

// The fields of OTLP that records keep, under the names of its JSON form, so that one reader serves both.
// All signals share the envelope, so its names are neutral. Items and nested values are declared as bytes and opened one
// by one: a corrupt or very deep one then fails alone.
// It is proto2 because proto3 would refuse a whole message for one string of bad UTF-8.
const SCHEMA = `
  syntax = "proto2";
  message Request { repeated Group groups = 1; }
  message Group { optional Resource resource = 1; repeated Scoped scopes = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message Scoped { optional Scope scope = 1; repeated bytes items = 2; }
  message Scope { optional string name = 1; optional string version = 2; }
  message Span {
    optional bytes traceId = 1; optional bytes spanId = 2; optional bytes parentSpanId = 4;
    optional string name = 5; optional int32 kind = 6;
    optional fixed64 startTimeUnixNano = 7; optional fixed64 endTimeUnixNano = 8;
    repeated KeyValue attributes = 9; optional uint32 droppedAttributesCount = 10;
    repeated Event events = 11; optional uint32 droppedEventsCount = 12;
    repeated Link links = 13; optional uint32 droppedLinksCount = 14;
    optional Status status = 15;
  }
  message Event {
    optional fixed64 timeUnixNano = 1; optional string name = 2;
    repeated KeyValue attributes = 3; optional uint32 droppedAttributesCount = 4;
  }
  message Link {
    optional bytes traceId = 1; optional bytes spanId = 2;
    repeated KeyValue attributes = 4; optional uint32 droppedAttributesCount = 5;
  }
  message Status { optional string message = 2; optional int32 code = 3; }
  message LogRecord {
    optional fixed64 timeUnixNano = 1; optional int32 severityNumber = 2; optional string severityText = 3;
    optional AnyValue body = 5;
    repeated KeyValue attributes = 6; optional uint32 droppedAttributesCount = 7;
    optional bytes traceId = 9; optional bytes spanId = 10;
    optional fixed64 observedTimeUnixNano = 11; optional string eventName = 12;
  }
  message KeyValue { optional string key = 1; optional AnyValue value = 2; }
  message AnyValue {
    optional string stringValue = 1; optional bool boolValue = 2; optional int64 intValue = 3;
    optional double doubleValue = 4; optional bytes arrayValue = 5; optional bytes kvlistValue = 6;
    optional bytes bytesValue = 7;
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }

  message Response { optional PartialSuccess partialSuccess = 1; }
  message PartialSuccess { optional int64 rejected = 1; optional string errorMessage = 2; }
  message RpcStatus { optional int32 code = 1; optional string message = 2; repeated RetryDetail details = 3; }
  message RetryDetail { optional string typeUrl = 1; optional RetryInfo value = 2; }
  message RetryInfo { optional Duration retryDelay = 1; }
  message Duration { optional int64 seconds = 1; }
`;

export type MessageType = "Request" | "Span" | "LogRecord" | "ArrayValue" | "KeyValueList" | "Response" | "RpcStatus";

let root: Protobuf.Root | undefined;

/** The library is loaded on first use, since most commands read no protobuf. */
function typeOf(name: MessageType): Protobuf.Type {
  if (!root) {
    root = (createRequire(import.meta.url)("protobufjs") as typeof Protobuf).parse(SCHEMA).root;
    root.resolveAll();
  }
  return root.get(name) as Protobuf.Type;
}

/** The fields of a message, whether it is parsed JSON or still protobuf. */
export function openMessage(type: MessageType, message: unknown): Fields {
  if (!(message instanceof Uint8Array)) return object(message);
  try {
    return typeOf(type).decode(message) as unknown as Fields;
  } catch (error) {
    throw new FieldError("", `is not valid OTLP protobuf (${(error as Error).message})`);
  }
}

const COUNTED: Record<string, Counted | undefined> = {
  groups: "resources",
  scopes: "scopes",
  items: "records",
  events: "span events and links",
  links: "span events and links",
};

/** Counts what a request of such items holds at all depths, before a decoder makes room for it. */
export function tallyRequest(request: Uint8Array, item: MessageType, tally: CountMore): void {
  const openedLater: Record<string, Protobuf.Type | undefined> = {
    items: typeOf(item),
    arrayValue: typeOf("ArrayValue"),
    kvlistValue: typeOf("KeyValueList"),
  };
  const pending = [{ type: typeOf("Request"), from: 0, to: request.length }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { fieldsById } = next.type;
    for (const wire of wireFields(request, next.from, next.to)) {
      tally("fields", 1);
      const field = wire && wire.tag % 8 === 2 && fieldsById[Math.floor(wire.tag / 8)];
      if (!field) continue;
      const counted = COUNTED[field.name];
      if (counted) tally(counted, 1);
      const type = field.resolvedType ?? openedLater[field.name];
      if (type && "fieldsById" in type && wire.end > wire.start) pending.push({ type, from: wire.start, to: wire.end });
    }
  }
}

export function encodeMessage(type: MessageType, fields: object): Uint8Array {
  return typeOf(type).encode(typeOf(type).fromObject(fields)).finish();
}
