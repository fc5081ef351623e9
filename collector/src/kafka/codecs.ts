// The client's own decoders know no limit, fail on the snappy that Java writes, and have no zstd on Node 20.
import { gunzipSync } from "node:zlib";
import { compressionsAlgorithms, Reader } from "@platformatic/kafka";
import { ZSTDDecoder } from "zstddec";

/** Gives nothing if the result would be over `most` bytes. Bad data gives nothing too, or throws. */
type Unpack = (packed: Buffer, most: number) => Buffer | undefined;

const zstdDecoder = new ZSTDDecoder();
await zstdDecoder.init();

/** In the order of Kafka's numbers for them. */
export const CODECS: Unpack[] = [(plain) => plain, gzip, snappy, lz4, zstd];

function gzip(packed: Buffer, most: number): Buffer {
  return gunzipSync(packed, { maxOutputLength: most });
}

const XERIAL_MAGIC = Buffer.from("\x82SNAPPY\0", "latin1");
const XERIAL_HEADER_BYTES = 16;

/** Java frames several blocks, and other clients send a bare one. A block starts with its unpacked size. */
function snappy(packed: Buffer, most: number): Buffer | undefined {
  const blocks = packed.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC) ? [...xerialBlocks(packed)] : [packed];
  if (blocks.reduce((sum, block) => sum + (Reader.from(block).readUnsignedVarInt() >>> 0), 0) > most) return undefined;
  return Buffer.concat(blocks.map((block) => compressionsAlgorithms.snappy.decompressSync(block)));
}

function* xerialBlocks(framed: Buffer): Generator<Buffer> {
  for (let at = XERIAL_HEADER_BYTES; at < framed.length; ) {
    const end = at + 4 + framed.readUInt32BE(at);
    yield framed.subarray(at + 4, end);
    at = end;
  }
}

const LZ4_HAS = { blockChecksums: 0x10, contentSize: 0x08 };
const LZ4_BEST_RATIO = 255;

/** A frame need not state its unpacked size, but it states the most that a block can hold. */
function lz4(frame: Buffer, most: number): Buffer | undefined {
  const [flags, fullBlock] = [frame[4], 2 ** (8 + 2 * (frame[5] >> 4))];
  let bound = 0;
  for (let at = flags & LZ4_HAS.contentSize ? 15 : 7; frame.readUInt32LE(at) !== 0; ) {
    const bytes = frame.readUInt32LE(at) & 0x7fffffff;
    bound += Math.min(fullBlock, LZ4_BEST_RATIO * bytes);
    at += 4 + bytes + (flags & LZ4_HAS.blockChecksums ? 4 : 0);
  }
  return bound > most ? undefined : compressionsAlgorithms.lz4.decompressSync(frame);
}

/** The decoder's only sign of failure is an empty result. */
function zstd(packed: Buffer, most: number): Buffer | undefined {
  const { buffer, length } = zstdDecoder.decode(packed, most);
  return length > 0 ? Buffer.from(buffer) : undefined;
}
