import { once } from "node:events";
import type { RequestListener, Server, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { DRAIN_MS } from "./listener.ts";

const STILL_SERVED = ["/healthz", "/metrics"];
const STOPPING = JSON.stringify({ title: "Service Unavailable", status: 503, detail: "The server is stopping." });

/**
 * Serves `app`, and gives the function that stops. That answers the requests under way, waits for `others`, and calls `finish`.
 * All the while the port stays open, and /readyz and new work get 503.
 */
export function serveUntilDrained(
  server: Server,
  app: RequestListener,
): (others: Promise<void> | undefined, finish: () => Promise<void>) => Promise<void> {
  const underWay = new Set<ServerResponse>();
  let stopping = false;
  server.on("request", (req, res) => {
    if (!stopping) {
      underWay.add(res.once("close", () => underWay.delete(res)));
      return app(req, res);
    }
    res.setHeader("Connection", "close");
    if (STILL_SERVED.includes(req.url ?? "")) return app(req, res);
    res.writeHead(503, { "Retry-After": "1", "Content-Type": "application/problem+json" }).end(STOPPING);
  });
  return async (others, finish) => {
    stopping = true;
    for (const deadline = performance.now() + DRAIN_MS; underWay.size > 0 && performance.now() < deadline; ) {
      await sleep(20);
    }
    try {
      await others;
      await finish();
    } finally {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    }
  };
}
