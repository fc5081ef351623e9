import { z } from "zod";
import { HttpError } from "../problem.ts";
import { jsonRoute, type Route } from "../route.ts";

const Health = z.object({ status: z.literal("ok") });

export const PROBE_ROUTES: Route[] = [
  jsonRoute({
    name: "checkAlive",
    method: "get",
    path: "/healthz",
    scope: "public",
    role: "any",
    summary: "The process is alive.",
    gives: Health,
    answer: async () => ({ status: "ok" as const }),
  }),
  jsonRoute({
    name: "checkReady",
    method: "get",
    path: "/readyz",
    scope: "public",
    role: "any",
    summary:
      "This process can take traffic. Without Kafka, the store takes a write. With it, a collector needs only Kafka, " +
      "the API only a read of the store, and a writer or an analyzer both Kafka and a write.",
    gives: Health,
    async answer({ service }) {
      await service.checkReady().catch((err: Error) => {
        service.log.warn({ err }, "Not ready.");
        throw new HttpError(503, "Not ready. The server's log says why.");
      });
      return { status: "ok" as const };
    },
  }),
  {
    name: "getMetrics",
    method: "get",
    path: "/metrics",
    scope: "public",
    role: "any",
    summary: "Prometheus metrics.",
    gives: ["text/plain"],
    handler:
      ({ metrics: { registry } }) =>
      async (_req, res) => {
        res.type(registry.contentType).send(await registry.metrics());
      },
  },
];
