import { DEFAULT_LIMITS, InputError } from "@headwater/model";
import { crc32c, createRecordsBatch } from "@platformatic/kafka";
import fc from "fast-check";
import { expect, test } from "vitest";
import { CODECS } from "../codecs.ts";
import { batchOf, messagesIn, splitBatches } from "./record-batch.ts";

const HEADER_BYTES = 61;
const ZSTD = 4;

function batch(value, compression = "none") {
  return createRecordsBatch([{ topic: "t", value: Buffer.from(value), timestamp: 1n }], { compression }).buffer;
}

/** Node 20 cannot write zstd. This is a frame with no stated size, of one stored block. */
function zstdBatch(value) {
  const plain = batch(value);
  const block = Buffer.alloc(3);
  block.writeUIntLE(8 * (plain.length - HEADER_BYTES) + 1, 0, 3);
  const frame = [Buffer.from("28b52ffd0058", "hex"), block, plain.subarray(HEADER_BYTES)];
  const bytes = Buffer.concat([plain.subarray(0, HEADER_BYTES), ...frame]);
  bytes.writeInt16BE(ZSTD, 21);
  return withChecksum(bytes);
}

function withChecksum(bytes) {
  bytes.writeUInt32BE(crc32c(bytes.subarray(21)), 17);
  return bytes;
}

const TEXT = "what an agent did, ".repeat(6000);
const BATCHES = {
  gzip: batch(TEXT, "gzip"),
  snappy: batch(TEXT, "snappy"),
  lz4: batch(TEXT, "lz4"),
  zstd: zstdBatch(TEXT),
};
const textOf = (bytes) => `${messagesIn(batchOf(bytes), DEFAULT_LIMITS)[0].value}`;

function attempt(act) {
  try {
    return act();
  } catch (error) {
    return error;
  }
}

test.each(Object.entries(BATCHES))("%s unpacks within a limit, and not past it", (_, bytes) => {
  const unpack = (most) => attempt(() => CODECS[bytes.readInt16BE(21)](bytes.subarray(HEADER_BYTES), most));
  expect(unpack(4 * TEXT.length).includes(TEXT)).toBe(true);
  expect(Buffer.isBuffer(unpack(TEXT.length / 2))).toBe(false);
});

test.each(Object.entries(BATCHES))("bad %s under a good checksum is refused, and does no lasting harm", (_, good) => {
  let refused = 0;
  const property = fc.property(fc.integer({ min: 21, max: 120 }), fc.integer({ min: 1, max: 255 }), (at, flip) => {
    const bytes = Buffer.from(good);
    bytes[at] ^= flip;
    const result = attempt(() => messagesIn(batchOf(withChecksum(bytes)), DEFAULT_LIMITS));
    if (result instanceof InputError) refused++;
    else expect(Array.isArray(result)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  expect(refused).toBeGreaterThan(0);
  expect(textOf(good)).toBe(TEXT);
});

test("a reply's last batch is left out if it is cut short", () => {
  const log = Buffer.concat([batch("one"), batch("two")]);
  for (const cut of [1, batch("two").length - 5])
    expect(splitBatches(log.subarray(0, -cut)).map(({ bytes }) => textOf(bytes))).toEqual(["one"]);
});

test("a message in Kafka's old format is refused, and passed", () => {
  const old = Buffer.from("0000000000000007" + "0000000e" + "00000000" + "0100" + "ffffffffffffffff", "hex");
  const [only] = splitBatches(old);
  expect(only.nextOffset).toBe(8n);
  expect(() => messagesIn(only, DEFAULT_LIMITS)).toThrow("before Kafka 0.11");
});
