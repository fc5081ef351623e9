// A record batch is what Kafka stores, compresses and checksums as one.
import { InputError, type Limits } from "@headwater/model";
import { crc32c, IS_COMPRESSED, IS_CONTROL, Reader, readRecord } from "@platformatic/kafka";
import { CODECS } from "../codecs.ts";
import { allowance, mostOf } from "../crowding.ts";
import { describeBytes } from "../limits.ts";
import type { Message } from "./message.ts";

/** Where the header's fields are. */
const AT = {
  length: 8,
  afterLength: 12,
  version: 16,
  checksum: 17,
  attributes: 21,
  lastOffsetDelta: 23,
  lastTimestamp: 35,
  producer: 43,
  count: 57,
  records: 61,
};
const VERSION = 2;
/** The decoders' memory is 32-bit. */
const MOST_UNPACKED_BYTES = 2 ** 30;

export interface RecordBatch {
  bytes: Buffer;
  firstOffset: bigint;
  nextOffset: bigint;
  /** Absent if the batch is damaged, or in a format from before Kafka 0.11. */
  header?: { producer: bigint; writtenAt: number; endsTransaction: boolean };
}

/** A reply may stop in the middle of its last batch, which is left out. */
export function splitBatches(log: Buffer): RecordBatch[] {
  const batches: RecordBatch[] = [];
  for (let at = 0; at + AT.afterLength <= log.length; ) {
    const end = at + AT.afterLength + log.readUInt32BE(at + AT.length);
    if (end <= log.length) batches.push(batchOf(log.subarray(at, end)));
    at = end;
  }
  return batches;
}

export function batchOf(bytes: Buffer): RecordBatch {
  const firstOffset = bytes.readBigInt64BE();
  if (bytes.length < AT.records || bytes[AT.version] !== VERSION)
    return { bytes, firstOffset, nextOffset: firstOffset + 1n };
  const nextOffset = firstOffset + BigInt(bytes.readUInt32BE(AT.lastOffsetDelta)) + 1n;
  if (crc32c(bytes.subarray(AT.attributes)) !== bytes.readUInt32BE(AT.checksum))
    return { bytes, firstOffset, nextOffset };
  const header = {
    producer: bytes.readBigInt64BE(AT.producer),
    writtenAt: Number(bytes.readBigInt64BE(AT.lastTimestamp)),
    endsTransaction: (bytes.readInt16BE(AT.attributes) & IS_CONTROL) !== 0,
  };
  return { bytes, firstOffset, nextOffset, header };
}

/** All of its messages, or an `InputError`. */
export function messagesIn(batch: RecordBatch, limits: Limits): (Message & { offset: bigint })[] {
  const { bytes, firstOffset, header } = batch;
  if (!header) throw new InputError("This Kafka batch fails its checksum, or is in a format from before Kafka 0.11.");
  const count = bytes.readInt32BE(AT.count);
  // Room for the largest request, and for what a producer sends along with it.
  const [mostBytes, mostMessages] = [Math.min(2 * allowance(limits), MOST_UNPACKED_BYTES), mostOf("requests", limits)];
  try {
    const unpacked = CODECS[bytes.readInt16BE(AT.attributes) & IS_COMPRESSED](bytes.subarray(AT.records), mostBytes);
    if (count === 0) return [];
    if (unpacked && count <= mostMessages) {
      const reader = Reader.from(unpacked);
      return Array.from({ length: count }, () => readRecord(reader)).map(({ offsetDelta, key, value, headers }) => ({
        offset: firstOffset + BigInt(offsetDelta),
        key: key ?? Buffer.alloc(0),
        value: value ?? Buffer.alloc(0),
        headers: Object.fromEntries(headers.map(([name, text]) => [`${name ?? ""}`, `${text ?? ""}`])),
      }));
    }
  } catch {
    // Not every decoder tells bad data from too much, so one reason serves for both.
  }
  throw new InputError(
    `This Kafka batch cannot be decoded within ${describeBytes(mostBytes)} and ` +
      `${mostMessages.toLocaleString("en-US")} messages. If it is larger, raise --max-request-bytes.`,
  );
}
