// grpc-js gathers and unpacks a whole message before any hook of its own sees it, which is too late to refuse it.
// So this reaches for two of its private members, and package.json pins its version.
import type { ServerHttp2Stream } from "node:http2";
import type { ServerInterceptingCallInterface, StatusObject } from "@grpc/grpc-js";
import type { Limits } from "@headwater/model";
import type { Admission } from "../admission.ts";
import { isEncoding, unpack } from "../unpack.ts";

interface Internals {
  stream: ServerHttp2Stream;
  decompressMessage(framed: Buffer, encoding: string): Buffer | Promise<Buffer>;
}

const FRAME_BYTES = 5;
/** Time for a refusal to be sent before its stream is closed. */
const LINGER_MS = 1000;

/** Counts a call's bytes against the budget as they arrive, and ends the call if they do not fit or stop coming. */
export function meterCall(
  call: ServerInterceptingCallInterface,
  { admission, limits }: { admission: Admission; limits: Limits },
  statusOf: (error: unknown) => Pick<StatusObject, "code" | "details">,
): void {
  const internals = call as unknown as Internals;
  const { stream } = internals;
  const refuse = (error: unknown): void => {
    call.sendStatus(statusOf(error));
    stream.removeAllListeners("data");
    setTimeout(() => stream.close(), LINGER_MS).unref();
  };
  const share = admission.enter();
  const stopWatching = share.watch(refuse);
  stream.once("end", stopWatching).once("close", () => {
    stopWatching();
    share.release();
  });
  let isFirst = true;
  stream.prependListener("data", (chunk: Buffer) => {
    try {
      const declared = isFirst && chunk.length >= FRAME_BYTES ? chunk.readUInt32BE(1) : 0;
      isFirst = false;
      // One that is over the limit is for grpc-js to refuse, and for good.
      if (declared > limits.requestBytes) return;
      share.expect(declared);
      share.take(chunk.length);
    } catch (error) {
      stopWatching();
      refuse(error);
    }
  });
  const decompress = internals.decompressMessage.bind(call);
  internals.decompressMessage = (framed, encoding) =>
    isEncoding(encoding)
      ? unpack(framed.subarray(FRAME_BYTES), encoding, share, limits).catch((error) => Promise.reject(statusOf(error)))
      : decompress(framed, encoding);
}
