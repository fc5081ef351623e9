// test/collector has the real Collector send each of these.
import { deflateSync, gzipSync } from "node:zlib";
import { DEFAULT_LIMITS, InputError, LimitError } from "@headwater/model";
import { compressionsAlgorithms } from "@platformatic/kafka";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Admission } from "./admission.ts";
import { unpack } from "./unpack.ts";

const { snappy, lz4 } = compressionsAlgorithms;
const LIMITS = { ...DEFAULT_LIMITS, requestBytes: 200_000 };

const little = (value, bytes) => Buffer.from(Uint32Array.of(value).buffer, 0, bytes);
const pieces = (plain) =>
  Array.from({ length: Math.ceil(plain.length / 65_536) }, (_, at) => plain.subarray(at * 65_536, (at + 1) * 65_536));

/** Node 20 cannot write zstd. Each block here repeats one byte. */
function zstd(plain) {
  const blocks = pieces(plain).flatMap((piece, at, all) => [
    little(8 * piece.length + 2 + Number(at === all.length - 1), 3),
    piece.subarray(0, 1),
  ]);
  return Buffer.concat([Buffer.from("28b52ffd0058", "hex"), ...blocks]);
}

/** The second chunk is stored as it is. */
function framedSnappy(plain) {
  const chunks = pieces(plain).flatMap((piece, at) => {
    const data = at === 1 ? piece : snappy.compressSync(piece);
    return [little(Number(at === 1), 1), little(data.length + 4, 3), Buffer.alloc(4), data];
  });
  return Buffer.concat([Buffer.from("\xff\x06\0\0sNaPpY", "latin1"), ...chunks]);
}

describe.each([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["zlib", deflateSync],
  ["zstd", zstd],
  ["snappy", snappy.compressSync],
  ["snappy", framedSnappy],
  ["x-snappy-framed", framedSnappy],
  ["lz4", lz4.compressSync],
])("%s (%#)", (how, pack) => {
  const full = Buffer.alloc(LIMITS.requestBytes, "x");
  const read = (body, admission = new Admission(LIMITS)) => unpack(body, how, admission.enter(), LIMITS);

  test("is read up to the limit, and counts against the budget", async () => {
    const admission = new Admission(LIMITS);
    expect((await read(pack(full), admission)).equals(full)).toBe(true);
    expect(admission.bytes).toBeGreaterThan(full.length);
  });

  test.each([full.length + 1, 8_000_000])("is refused at %i bytes", async (size) => {
    await expect(read(pack(Buffer.alloc(size, "x")))).rejects.toThrow(LimitError);
  });

  test("is called invalid when it is cut short or not compressed", async () => {
    for (const body of [pack(full).subarray(0, -9), Buffer.from('{"resourceSpans":[]}')])
      await expect(read(body)).rejects.toThrow(`the request is not valid ${how}`);
  });

  test("damage is the sender's fault, and does the next request no harm", async () => {
    const damaged = fc.asyncProperty(fc.nat(60), fc.nat(255), async (at, byte) => {
      const body = Buffer.from(pack(full));
      body[at % body.length] = byte;
      await read(body).catch((error) => expect(error).toBeInstanceOf(InputError));
    });
    await fc.assert(damaged, { seed: 1, numRuns: 40 });
    expect((await read(pack(full))).equals(full)).toBe(true);
  });
});

test.each([
  ["snappy", snappy],
  ["lz4", lz4],
])("any text comes back from %s as another library packed it", async (how, { compressSync }) => {
  const texts = fc.array(fc.tuple(fc.uint8Array({ maxLength: 400, size: "max" }), fc.nat(40)), { minLength: 1 });
  const same = fc.asyncProperty(texts, async (runs) => {
    const plain = Buffer.concat([Buffer.of(1), ...runs.flatMap(([bytes, times]) => Array(times).fill(bytes))]);
    expect((await unpack(compressSync(plain), how, new Admission(LIMITS).enter(), LIMITS)).equals(plain)).toBe(true);
  });
  await fc.assert(same, { seed: 1, numRuns: 50 });
});
