import { InputError, LimitError, type Limits } from "@headwater/model";
import { describeBytes } from "./limits.ts";

/** Explains why zlib, given `maxOutputLength: limits.requestBytes`, failed. */
export function gunzipError(error: unknown, subject: string, limits: Limits): InputError {
  const { code, message } = error as NodeJS.ErrnoException;
  return code === "ERR_BUFFER_TOO_LARGE"
    ? new LimitError(`${subject} is over the limit of ${describeBytes(limits.requestBytes)} after decompression`)
    : new InputError(`${subject} is not valid gzip (${message})`);
}
