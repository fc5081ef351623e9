// ClickHouse's errors can quote rows and bound values, so only their code is passed on.
import { constants } from "node:os";
import { LimitError } from "@headwater/model";
import { StoreBusyError } from "../records/record-writer.ts";

/** ClickHouse is away, or cannot work just now. A write may or may not have been made, and can be tried again. */
export class StoreUnavailableError extends StoreBusyError {
  override name = "StoreUnavailableError";
}

/** A proxy's 413. To send the same again is of no use. */
export class TooLargeError extends LimitError {
  override name = "TooLargeError";
  constructor(bytes: number) {
    super(
      `A proxy in front of ClickHouse refused a request of ${bytes} bytes as too large (HTTP 413). ` +
        "Raise its limit, which in nginx is client_max_body_size.",
    );
  }
}

/** ClickHouse refused a statement. `reason` is its name for the error, if that is one of those below. */
export class RefusedError extends Error {
  override name = "RefusedError";
  constructor(
    readonly reason: string | undefined,
    message: string,
  ) {
    super(message);
  }
}

/** Those that may be over in a moment. */
const PASSING: Record<string, string | undefined> = {
  32: "ATTEMPT_TO_READ_AFTER_EOF",
  198: "DNS_ERROR",
  202: "TOO_MANY_SIMULTANEOUS_QUERIES",
  209: "SOCKET_TIMEOUT",
  210: "NETWORK_ERROR",
  225: "NO_ZOOKEEPER",
  242: "TABLE_IS_READ_ONLY",
  243: "NOT_ENOUGH_SPACE",
  252: "TOO_MANY_PARTS",
  279: "ALL_CONNECTION_TRIES_FAILED",
  285: "TOO_FEW_LIVE_REPLICAS",
  286: "UNSATISFIED_QUORUM_FOR_PREVIOUS_WRITE",
  289: "REPLICA_IS_NOT_IN_QUORUM",
  319: "UNKNOWN_STATUS_OF_INSERT",
  341: "UNFINISHED",
  369: "ALL_REPLICAS_ARE_STALE",
  394: "QUERY_WAS_CANCELLED",
  999: "KEEPER_EXCEPTION",
};

/** What a read gives where a part's files are not as they were written, or the embedded engine could not read them. */
const DAMAGE: typeof PASSING = {
  33: "CANNOT_READ_ALL_DATA",
  39: "TOO_LARGE_SIZE_COMPRESSED",
  40: "CHECKSUM_DOESNT_MATCH",
  246: "CORRUPTED_DATA",
  271: "CANNOT_DECOMPRESS",
  432: "UNKNOWN_CODEC",
};

/** A disk can be mended, or given room. */
const DISK_FAULTS = ["ENOSPC", "EDQUOT", "EFBIG", "EIO", "EROFS"];

/** How the C++ library tells of one, with no number. */
const FILE_SYSTEM_FAULT =
  /filesystem error: in \w{1,30}: (?:No space left|Disk quota|Input\/output|I\/O error|Read-only)/;

const NAMES: typeof PASSING = {
  ...PASSING,
  ...DAMAGE,
  47: "UNKNOWN_IDENTIFIER",
  60: "UNKNOWN_TABLE",
  62: "SYNTAX_ERROR",
  81: "UNKNOWN_DATABASE",
  159: "TIMEOUT_EXCEEDED",
  160: "TOO_SLOW",
  164: "READONLY",
  194: "REQUIRED_PASSWORD",
  241: "MEMORY_LIMIT_EXCEEDED",
  396: "TOO_MANY_ROWS_OR_BYTES",
  497: "ACCESS_DENIED",
  516: "AUTHENTICATION_FAILED",
};

/** Node's own `getSystemErrorName` does not know EDQUOT. */
export const errnoName = (errno: number): string | undefined =>
  Object.entries(constants.errno).find(([, number]) => number === errno)?.[0];

/** `text` is what ClickHouse said. Not even the error's name is taken from it, since a value can pose as one. */
export function engineError(text: string, code = /Code: (\d+)/.exec(text)?.[1] ?? "unknown"): Error {
  const reason = NAMES[code];
  const errno = /errno: ([1-9]\d{0,2}), strerror/.exec(text)?.[1];
  const systemError = errnoName(Number(errno));
  const cause = [`code ${code}`, reason, systemError].filter(Boolean).join(", ");
  const outOfMemory = reason === "MEMORY_LIMIT_EXCEEDED" && !/Query memory limit|\(for query\)/.test(text);
  if (PASSING[code] || outOfMemory || DISK_FAULTS.includes(`${systemError}`) || FILE_SYSTEM_FAULT.test(text))
    return new StoreUnavailableError(`ClickHouse cannot work now (${cause}).`);
  if (DAMAGE[code])
    return new StoreUnavailableError(`The store's disk failed a read, or holds damaged data (${cause}).`);
  return new RefusedError(reason, `ClickHouse refused a statement (${cause}).`);
}
