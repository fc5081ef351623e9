// OTLP/JSON to OTLP protobuf. By hand, since a library for it would be installed with every agent, Kafka or not.

/** Bytes, one to a character. Joining strings costs far less than joining thousands of small buffers. */
export type Bytes = string;

type Encoder = (number: number, value: never) => Bytes;
type Fields = Record<string, [number: number, encode: Encoder]>;

const WIRE = { varint: 0, fixed64: 1, delimited: 2, fixed32: 5 };
const scratch = Buffer.alloc(8);

function varint(value: number): Bytes {
  return value < 128 ? String.fromCharCode(value) : String.fromCharCode((value & 127) | 128) + varint(value >>> 7);
}

function longVarint(value: bigint): Bytes {
  return value < 128n
    ? varint(Number(value))
    : String.fromCharCode(Number(value & 127n) | 128) + longVarint(value >> 7n);
}

const tag = (number: number, wire: number): Bytes => varint(number * 8 + wire);
const fixed = (number: number, wire: number, length: number): Bytes =>
  tag(number, wire) + scratch.toString("latin1", 0, length);

const delimited = (number: number, bytes: Bytes): Bytes => tag(number, WIRE.delimited) + varint(bytes.length) + bytes;

const integer = (number: number, value: number | string | boolean): Bytes =>
  tag(number, WIRE.varint) + longVarint(BigInt.asUintN(64, BigInt(value)));
const time = (number: number, value: string): Bytes =>
  fixed(number, WIRE.fixed64, scratch.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value))));
const double = (number: number, value: number | string): Bytes =>
  fixed(number, WIRE.fixed64, scratch.writeDoubleLE(Number(value)));
const flags = (number: number, value: number): Bytes => fixed(number, WIRE.fixed32, scratch.writeUInt32LE(value));
const text = (number: number, value: string): Bytes =>
  delimited(number, Buffer.byteLength(value) === value.length ? value : Buffer.from(value).toString("latin1"));
const bytesFrom = (encoding: BufferEncoding) => (number: number, value: string) =>
  delimited(number, Buffer.from(value, encoding).toString("latin1"));
const id = bytesFrom("hex");

function encodeFields(fields: Fields, object: object): Bytes {
  let bytes = "";
  for (const name in object) {
    const value: unknown = object[name as keyof object];
    if (!Object.hasOwn(fields, name) || value === null || value === undefined) continue;
    const [number, encode] = fields[name];
    for (const item of Array.isArray(value) ? value : [value]) bytes += encode(number, item as never);
  }
  return bytes;
}

const message = (fields: Fields) => (number: number, object: object) => delimited(number, encodeFields(fields, object));

const keyValue = message({ key: [1, text], value: [2, (number, value) => anyValue(number, value)] });
const anyValue: Encoder = message({
  stringValue: [1, text],
  boolValue: [2, integer],
  intValue: [3, integer],
  doubleValue: [4, double],
  arrayValue: [5, message({ values: [1, (number, value) => anyValue(number, value)] })],
  kvlistValue: [6, message({ values: [1, keyValue] })],
  bytesValue: [7, bytesFrom("base64")],
});

const attributesAt = (number: number): Fields => ({
  attributes: [number, keyValue],
  droppedAttributesCount: [number + 1, integer],
});
const IDS: Fields = { traceId: [1, id], spanId: [2, id], traceState: [3, text] };

const resource = message(attributesAt(1));
const scope = message({ name: [1, text], version: [2, text], ...attributesAt(3) });
const span = message({
  ...IDS,
  parentSpanId: [4, id],
  name: [5, text],
  kind: [6, integer],
  startTimeUnixNano: [7, time],
  endTimeUnixNano: [8, time],
  ...attributesAt(9),
  events: [11, message({ timeUnixNano: [1, time], name: [2, text], ...attributesAt(3) })],
  droppedEventsCount: [12, integer],
  links: [13, message({ ...IDS, ...attributesAt(4), flags: [6, flags] })],
  droppedLinksCount: [14, integer],
  status: [15, message({ message: [2, text], code: [3, integer] })],
  flags: [16, flags],
});

// Each of these is a field of the message that holds it.
export const resourceField = (json: object): Bytes => resource(1, json);
export const scopeField = (json: object): Bytes => scope(1, json);
export const spanField = (json: object): Bytes => span(2, json);

/** An export request. Requests that are joined end to end are one too. */
export const exportRequest = (resource: Bytes, scope: Bytes, spans: Bytes): Bytes =>
  delimited(1, resource + delimited(2, scope + spans));
