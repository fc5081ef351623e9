// Decompresses a request, in each of the ways that an OpenTelemetry Collector's exporters can be set to.
import type { Transform } from "node:stream";
import { createGunzip, createInflate } from "node:zlib";
import { InputError, LimitError, type Limits } from "@headwater/model";
import { type Share, UnavailableError } from "./admission.ts";
import { describeBytes } from "./limits.ts";

export const ENCODINGS = ["gzip", "deflate", "zlib", "zstd", "snappy", "x-snappy-framed", "lz4"] as const;
type Encoding = (typeof ENCODINGS)[number];

export const isEncoding = (name: string): name is Encoding => ENCODINGS.some((known) => known === name);

/** A small body may unpack to a large one, so it is given up at the limit, and counts against the budget. */
export async function unpack(body: Buffer, how: Encoding, share: Share, { requestBytes }: Limits): Promise<Buffer> {
  const plain = await decode(body, how, share, requestBytes).catch((error: Error) => {
    throw error instanceof UnavailableError
      ? error
      : new InputError(`the request is not valid ${how} (${error.message})`);
  });
  if (plain) return plain;
  throw new LimitError(`the request is over the limit of ${describeBytes(requestBytes)} after decompression`);
}

async function decode(body: Buffer, how: Encoding, share: Share, most: number): Promise<Buffer | undefined> {
  if (how === "gzip" || how === "deflate" || how === "zlib")
    return gather((how === "gzip" ? createGunzip : createInflate)({ chunkSize: 2 ** 16 }).end(body), share, most);
  // Loaded on first use. These decode in one go, so only one result at a time is not yet counted.
  const codecs = await import("./codecs.ts");
  const plain = codecs[how === "x-snappy-framed" ? "snappy" : how](body, most);
  share.take(plain?.length ?? 0);
  return plain;
}

async function gather(stream: Transform, share: Share, most: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > most) return undefined;
    share.take(chunk.length);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
