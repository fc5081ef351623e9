// Asks a time-stamping authority for one stamp.
import type { X509Certificate } from "node:crypto";
import { oneLine } from "@headwater/model";

const WAIT_MS = 20_000;
const MOST_REPLY_BYTES = 64 * 1024;

export interface Authority {
  url: string;
  /** `user:password`, for an authority that wants them. */
  credentials?: string;
  /** If there are any, a stamp is kept only if one of them vouches for it. */
  certificates: X509Certificate[];
}

/** The authority gave no stamp that can be kept. */
export class AuthorityError extends Error {}

/** Gives a token that has been checked, and its time. */
export async function stampOf(
  text: string,
  authority: Authority,
  signal: AbortSignal,
): Promise<{ token: string; time: string }> {
  const { checkToken, StampError, stampRequest, tokenInReply } = await import("@headwater/audit/stamps");
  const request = stampRequest(text);
  const reply = await post(request.body, authority, signal).catch((error: Error) => {
    const { message } = error.cause instanceof Error ? error.cause : error;
    throw new AuthorityError(`The time-stamping authority gave no reply: ${oneLine(message, 200)}.`);
  });
  try {
    const token = tokenInReply(reply);
    const { time, nonce } = checkToken(token, text, authority.certificates);
    if (nonce !== request.nonce) throw new StampError("is for another request: it does not repeat the nonce");
    return { token, time };
  } catch (error) {
    throw error instanceof StampError
      ? new AuthorityError(`The time-stamping authority's reply ${error.message}.`)
      : error;
  }
}

async function post(body: Buffer, { url, credentials }: Authority, signal: AbortSignal): Promise<Buffer> {
  const headers = new Headers({ "content-type": "application/timestamp-query" });
  if (credentials) headers.set("authorization", `Basic ${Buffer.from(credentials).toString("base64")}`);
  const asking = new AbortController();
  const timer = setTimeout(() => asking.abort(new Error(`none came within ${WAIT_MS / 1000} s`)), WAIT_MS);
  try {
    const init = { method: "POST", headers, body: new Uint8Array(body), redirect: "error" } as const;
    const response = await fetch(url, { ...init, signal: AbortSignal.any([signal, asking.signal]) });
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    let reply = Buffer.alloc(0);
    for await (const chunk of response.body ?? []) {
      reply = Buffer.concat([reply, chunk]);
      if (reply.length > MOST_REPLY_BYTES) throw new Error("it sent far more than a time stamp");
    }
    return reply;
  } finally {
    clearTimeout(timer);
    asking.abort();
  }
}
