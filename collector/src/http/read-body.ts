import type { IncomingMessage } from "node:http";
import { finished } from "node:stream";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { InputError, LimitError, type Limits } from "@headwater/model";
import { quote } from "../fields.ts";
import { gunzipError } from "../gunzip-error.ts";
import { describeBytes } from "../limits.ts";

export class UnsupportedMediaError extends InputError {}

/** The request's body, decompressed. The size limit holds both before and after. */
export async function readBody(req: IncomingMessage, limits: Limits): Promise<Buffer> {
  const encoding = req.headers["content-encoding"]?.trim().toLowerCase() || "identity";
  if (encoding !== "identity" && encoding !== "gzip") {
    throw new UnsupportedMediaError(`Content-Encoding must be gzip or absent, not ${quote(encoding)}`);
  }
  const body = await receive(req, limits.requestBytes);
  if (encoding === "identity") return body;
  try {
    return await promisify(gunzip)(body, { maxOutputLength: limits.requestBytes });
  } catch (error) {
    throw gunzipError(error, "the request", limits);
  }
}

function receive(req: IncomingMessage, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const collect = (chunk: Buffer): void => {
      size += chunk.length;
      if (size > limit) refuse();
      else chunks.push(chunk);
    };
    // The rest is read and thrown away: a sender whose connection broke would retry instead of seeing the refusal.
    const refuse = (): void => {
      chunks.length = 0;
      req.off("data", collect).resume();
      reject(new LimitError(`the request is over the limit of ${describeBytes(limit)}`));
    };
    req.on("data", collect);
    finished(req, (error) => {
      if (error) reject(new InputError("the connection closed before the whole request had arrived"));
      else resolve(Buffer.concat(chunks.splice(0)));
    });
    if (Number(req.headers["content-length"]) > limit) refuse();
  });
}
