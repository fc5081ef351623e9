import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { LimitError } from "@headwater/model";
import type { Response } from "express";

const MOST_HELD_MIB = 256;

/**
 * Sends a file as it is made, in such a way that the reader can tell if it breaks off. HTTP/1.0, which proxies such as
 * nginx speak by default, cannot mark the end of a stream. So there the file is made first, and its length is sent.
 */
export async function streamFile(res: Response, name: string, text: AsyncIterable<string>): Promise<void> {
  if (res.req.httpVersion !== "1.0") return pipeline(Readable.from(text), res.attachment(name));
  const pieces: Buffer[] = [];
  let bytes = 0;
  for await (const piece of text) {
    pieces.push(Buffer.from(piece));
    bytes += Buffer.byteLength(piece);
    if (bytes > MOST_HELD_MIB * 2 ** 20)
      throw new LimitError(`Over HTTP/1.0 a file may be ${MOST_HELD_MIB} MiB. Narrow it, or have the proxy use HTTP/1.1.`);
  }
  await pipeline(Readable.from(pieces), res.attachment(name).set("Content-Length", `${bytes}`));
}
