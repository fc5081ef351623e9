import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { join, resolve } from "node:path";
import { InputError, type Limits, type Policy } from "@headwater/model";
import { openEmbeddedEngine, openStore } from "@headwater/store";
import type { AlertRule } from "./alerts/rules.ts";
import { type GrpcListener, listenForGrpc } from "./grpc.ts";
import { urlOf } from "./http/address.ts";
import { createApp } from "./http/app.ts";
import { isLoopback, localOnly } from "./http/local-only.ts";
import { DRAIN_MS, listen } from "./listener.ts";
import { createLog } from "./log.ts";
import { createService } from "./service.ts";

export interface ServerOptions {
  host: string;
  port: number;
  /** Unless it is required, a port that cannot be had costs only a warning. */
  grpc?: { port: number; required: boolean };
  dataDir: string;
  limits: Limits;
  policies?: Policy[];
  alerts?: AlertRule[];
  /** The address in the links that alerts carry. By default, the one that it listens on. */
  publicUrl?: string;
  /** The built folder that holds `ui/`, `analysis-worker.js` and `examples/`. */
  distDir: string;
  version: string;
}

export interface RunningServer {
  url: string;
  grpcUrl?: string;
  /** What did not start as planned. */
  warnings: string[];
  /** Takes no new requests, finishes those under way, and releases the data directory. */
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { host, port, dataDir, limits, policies = [] } = options;
  const distDir = resolve(options.distDir);
  const log = createLog();
  const store = await openStore(await openEmbeddedEngine(dataDir));
  const server = createServer();
  const address = await listen(server, host, port, "--port").catch(async (error) => {
    await store.close();
    throw error;
  });

  const alerts = { rules: options.alerts ?? [], publicUrl: options.publicUrl ?? urlOf(address) };
  const service = createService(store, { limits, policies, alerts, distDir, log, version: options.version });
  const guards = isLoopback(address.address) ? [localOnly(host)] : [];
  if (guards.length === 0) log.warn({ host }, "Anyone who can reach this address can read and write every trace.");
  server.on("request", createApp(service, { uiDir: join(distDir, "ui"), guards }));

  let grpc: GrpcListener | undefined;
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    closing ??= Promise.all([drain(server), grpc?.close()]).then(service.close);
    return closing;
  };
  const warnings: string[] = [];
  try {
    if (options.grpc) grpc = await listenForGrpc(service, { host, address: address.address, port: options.grpc.port });
  } catch (error) {
    if (options.grpc?.required || !(error instanceof InputError)) {
      await close();
      throw error;
    }
    warnings.push(`OTLP/gRPC is off. ${error.message}`);
  }
  return { url: urlOf(address), grpcUrl: grpc?.url, warnings, close };
}

async function drain(server: Server): Promise<void> {
  // A kept-alive connection would otherwise stay open, and could go on bringing requests.
  server.prependListener("request", (_req, res) => res.setHeader("Connection", "close"));
  const sweep = setInterval(() => server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await once(server.close(), "close");
  clearInterval(sweep);
  clearTimeout(deadline);
}
