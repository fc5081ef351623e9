import type { IncomingMessage } from "node:http";
import { finished } from "node:stream";
import { InputError, LimitError, type Limits } from "@headwater/model";
import type { Admission, Share } from "../admission.ts";
import { quote } from "../fields.ts";
import { describeBytes } from "../limits.ts";
import { ENCODINGS, isEncoding, unpack } from "../unpack.ts";

export class UnsupportedMediaError extends InputError {}

/**
 * Hands `use` the request's body, decompressed. The size limit holds both before and after.
 * The body counts against the budget until `use` is done, even if its sender has gone.
 */
export async function withBody<Result>(
  req: IncomingMessage,
  { limits, admission }: { limits: Limits; admission: Admission },
  use: (body: Buffer) => Promise<Result>,
): Promise<Result> {
  const encoding = req.headers["content-encoding"]?.trim().toLowerCase() || "identity";
  if (encoding !== "identity" && !isEncoding(encoding)) {
    throw new UnsupportedMediaError(
      `Content-Encoding must be absent or one of ${ENCODINGS.join(", ")}, not ${quote(encoding)}`,
    );
  }
  const share = admission.enter();
  try {
    const body = await receive(req, share, limits.requestBytes);
    return await use(encoding === "identity" ? body : await unpack(body, encoding, share, limits));
  } finally {
    share.release();
  }
}

function receive(req: IncomingMessage, share: Share, limit: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    // The rest is read and thrown away: a sender whose connection broke would not see the refusal.
    const refuse = (error: unknown): void => {
      stopWatching();
      chunks.length = 0;
      req.off("data", collect).resume();
      reject(error);
    };
    const admit = (total: number, count: () => void): void => {
      try {
        if (total > limit) throw new LimitError(`the request is over the limit of ${describeBytes(limit)}`);
        count();
      } catch (error) {
        refuse(error);
      }
    };
    const collect = (chunk: Buffer): void => {
      size += chunk.length;
      chunks.push(chunk);
      admit(size, () => share.take(chunk.length));
    };
    const stopWatching = share.watch(refuse);
    req.on("data", collect);
    finished(req, (error) => {
      if (error) return refuse(new InputError("the connection closed before the whole request had arrived"));
      stopWatching();
      resolve(Buffer.concat(chunks.splice(0)));
    });
    const declared = Number(req.headers["content-length"] ?? 0);
    admit(declared, () => share.expect(declared));
  });
}
