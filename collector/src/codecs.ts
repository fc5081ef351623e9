// The Kafka client's own decoders know no limit, fail on the snappy that Java writes, and have no zstd on Node 20.
import { gunzipSync } from "node:zlib";
import { ZSTDDecoder } from "zstddec";
import { type BlockDecoder, lz4Block, snappyBlock, storedBlock } from "./lz-blocks.ts";

/** Gives nothing if the result would be over `most` bytes. Bad data throws. */
type Unpack = (packed: Buffer, most: number) => Buffer | undefined;

const zstdDecoder = new ZSTDDecoder();
await zstdDecoder.init();

/** In the order of Kafka's numbers for them. */
export const CODECS: Unpack[] = [(plain) => plain, gzip, snappy, lz4, zstd];

function gzip(packed: Buffer, most: number): Buffer {
  return gunzipSync(packed, { maxOutputLength: most });
}

type Blocks = Iterable<[BlockDecoder, Buffer]>;

/** Neither format unpacks to more than this many times its size. */
const BEST_RATIO = 255;

function joined(blocks: Blocks, packed: Buffer, most: number): Buffer | undefined {
  const plain = Buffer.allocUnsafe(Math.min(most, BEST_RATIO * packed.length));
  let size = 0;
  for (const [decode, block] of blocks) {
    const end = decode(block, plain, size);
    if (end === undefined) return undefined;
    size = end;
  }
  // A copy, so that the room left over is freed.
  return Buffer.from(plain.subarray(0, size));
}

function part(framed: Buffer, from: number, to: number): Buffer {
  if (to > framed.length) throw new Error("it is cut short");
  return framed.subarray(from, to);
}

const XERIAL_MAGIC = Buffer.from("\x82SNAPPY\0", "latin1");
const XERIAL_HEADER_BYTES = 16;
const FRAMED_MAGIC = Buffer.from("\xff\x06\0\0sNaPpY", "latin1");
const CHUNK = { packed: 0, stored: 1, firstSkippable: 0x80 };

/** Java and gRPC each frame blocks in a way of their own, and others send a bare one. */
export function snappy(packed: Buffer, most: number): Buffer | undefined {
  const has = (magic: Buffer): boolean => packed.subarray(0, magic.length).equals(magic);
  if (has(XERIAL_MAGIC)) return joined(xerialBlocks(packed), packed, most);
  return joined(has(FRAMED_MAGIC) ? framedBlocks(packed) : [[snappyBlock, packed]], packed, most);
}

function* xerialBlocks(framed: Buffer): Blocks {
  for (let at = XERIAL_HEADER_BYTES; at < framed.length; ) {
    const end = at + 4 + framed.readUInt32BE(at);
    yield [snappyBlock, part(framed, at + 4, end)];
    at = end;
  }
}

/** A chunk is its type, its length and, before any data, a checksum. The transport has one too, so it is passed over. */
function* framedBlocks(framed: Buffer): Blocks {
  for (let at = 0; at < framed.length; ) {
    const [type, end] = [framed[at], at + 4 + framed.readUIntLE(at + 1, 3)];
    if (type <= CHUNK.stored) yield [type === CHUNK.packed ? snappyBlock : storedBlock, part(framed, at + 8, end)];
    else if (type < CHUNK.firstSkippable) throw new Error("a chunk is of an unknown type");
    at = end;
  }
}

const LZ4_MAGIC = 0x184d2204;
const LZ4_HAS = { blockChecksums: 0x10, contentSize: 0x08 };
const LZ4_IS_STORED = 2 ** 31;

export function lz4(frame: Buffer, most: number): Buffer | undefined {
  if (frame.readUInt32LE(0) !== LZ4_MAGIC) throw new Error("it does not start as a frame does");
  return joined(lz4Blocks(frame), frame, most);
}

function* lz4Blocks(frame: Buffer): Blocks {
  const flags = frame[4];
  for (let at = flags & LZ4_HAS.contentSize ? 15 : 7; frame.readUInt32LE(at) !== 0; ) {
    const header = frame.readUInt32LE(at);
    const end = at + 4 + (header % LZ4_IS_STORED);
    yield [header >= LZ4_IS_STORED ? storedBlock : lz4Block, part(frame, at + 4, end)];
    at = end + (flags & LZ4_HAS.blockChecksums ? 4 : 0);
  }
}

/** The decoder stops at `most`. Its only sign of failure is an empty result, so the frame's blocks have to tell why. */
export function zstd(packed: Buffer, most: number): Buffer | undefined {
  const { buffer, length } = zstdDecoder.decode(packed, most);
  const bound = length > 0 ? length : zstdBound(packed);
  if (bound > most) return undefined;
  if (bound > length) throw new Error("its blocks cannot be decoded");
  return Buffer.from(buffer);
}

const ZSTD_MAGIC = 0xfd2fb528;
const ZSTD_BLOCK = { repeated: 1, packed: 2, mostBytes: 128 * 1024 };

/** The most that the first frame can unpack to, by RFC 8878. */
function zstdBound(frame: Buffer): number {
  if (frame.readUInt32LE(0) !== ZSTD_MAGIC) throw new Error("it does not start as a frame does");
  const [flags, isOneSegment] = [frame[4], (frame[4] >> 5) & 1];
  let at = 6 - isOneSegment + [0, 1, 2, 4][flags & 3] + [isOneSegment, 2, 4, 8][flags >> 6];
  let bound = 0;
  for (let isLast = 0; !isLast; ) {
    const header = frame.readUIntLE(at, 3);
    const [type, bytes] = [(header >> 1) & 3, header >> 3];
    bound += type === ZSTD_BLOCK.packed ? ZSTD_BLOCK.mostBytes : bytes;
    at += 3 + (type === ZSTD_BLOCK.repeated ? 1 : bytes);
    if (at > frame.length) throw new Error("it is cut short");
    isLast = header & 1;
  }
  return bound;
}
