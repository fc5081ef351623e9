import http from "node:http";
import https from "node:https";
import { context, ROOT_CONTEXT } from "@opentelemetry/api";
import { suppressTracing } from "@opentelemetry/core";
import { messageOf } from "../guard.ts";

export interface Endpoint {
  url: string;
  headers: Record<string, string>;
}

/** Only what is `refused` is not worth another try. A key that is `denied` can be put right. */
export type Delivery =
  { outcome: "delivered" } | { outcome: "busy" | "unreachable" | "denied" | "refused"; reason: string };

const CONNECT_TIMEOUT_MS = 2000;
const TIMEOUT_MS = 30_000;
const BUSY_STATUSES = new Set([429, 502, 503, 504]);
/** These blame the request itself. Any other error may be a wrong address or a proxy, and can be put right. */
const REFUSALS = new Set([400, 413]);

export function endpointOf(url: string, apiKey: string): Endpoint {
  const headers = { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
  return { url: `${url}/v1/traces`, headers };
}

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
  // Were this request traced, each delivery would make a span to deliver.
  return context
    .with(suppressTracing(ROOT_CONTEXT), () => new Promise(send))
    .then(deliveryOf, (error) => ({ outcome: "unreachable", reason: messageOf(error) }));
}
