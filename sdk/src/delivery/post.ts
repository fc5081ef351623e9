import http from "node:http";
import https from "node:https";
import { messageOf } from "../guard.ts";
import { type Delivery, untraced } from "./destination.ts";

export interface Endpoint {
  url: string;
  headers: Record<string, string>;
}

const CONNECT_TIMEOUT_MS = 2000;
const TIMEOUT_MS = 30_000;
const BUSY_STATUSES = new Set([429, 502, 503, 504]);
/** These blame the request itself. Any other error may be a wrong address or a proxy, and can be put right. */
const REFUSALS = new Set([400, 413]);

export function deliveryOf(status: number): Delivery {
  if (status >= 200 && status < 300) return { outcome: "delivered" };
  if (status === 401 || status === 403) return { outcome: "denied", reason: `HTTP ${status}` };
  const outcome = BUSY_STATUSES.has(status) ? "busy" : REFUSALS.has(status) ? "refused" : "unreachable";
  return { outcome, reason: `HTTP ${status}` };
}

/** Sends one OTLP request. It never rejects, and waiting for the reply does not keep the process alive. */
export function post({ url, headers }: Endpoint, body: Uint8Array): Promise<Delivery> {
  const send = (resolve: (status: number) => void, reject: (error: unknown) => void): void => {
    const options = {
      method: "POST",
      headers,
      agent: false,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    };
    const request = (/^https:/i.test(url) ? https : http).request(url, options, (response) => {
      response.on("error", () => {}).resume();
      resolve(response.statusCode ?? 0);
    });
    request.on("socket", (socket) => {
      socket.unref();
      // Connecting does keep the process alive, so it gets little time.
      const giveUp = (): unknown => socket.connecting && request.destroy(new Error("no connection in time"));
      setTimeout(() => setImmediate(giveUp), CONNECT_TIMEOUT_MS).unref();
    });
    request.on("error", reject).end(body);
  };
  return untraced(() => new Promise(send)).then(deliveryOf, (error) => ({
    outcome: "unreachable",
    reason: messageOf(error),
  }));
}
