import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join, resolve } from "node:path";
import { InputError, type Limits } from "@headwater/model";
import { openEmbeddedEngine, openStore } from "@headwater/store";
import { urlOf } from "./http/address.ts";
import { createApp } from "./http/app.ts";
import { isLoopback, localOnly } from "./http/local-only.ts";
import { createLog } from "./log.ts";
import { createService } from "./service.ts";

const DRAIN_MS = 20_000;

export interface ServerOptions {
  host: string;
  port: number;
  dataDir: string;
  limits: Limits;
  /** The built folder that holds `ui/`, `analysis-worker.js` and `examples/`. */
  distDir: string;
}

export interface RunningServer {
  url: string;
  /** Takes no new requests, finishes those under way, and releases the data directory. */
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { host, port, dataDir, limits } = options;
  const distDir = resolve(options.distDir);
  const log = createLog();
  const store = await openStore(await openEmbeddedEngine(dataDir));
  const server = createServer();
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    await store.close();
    throw new InputError(whyNotListening(error as NodeJS.ErrnoException, options));
  }

  const address = server.address() as AddressInfo;
  const service = createService(store, { limits, distDir, log });
  const guards = isLoopback(address.address) ? [localOnly(host)] : [];
  if (guards.length === 0) log.warn({ host }, "Anyone who can reach this address can read and write every trace.");
  server.on("request", createApp(service, { uiDir: join(distDir, "ui"), guards }));

  let closing: Promise<void> | undefined;
  return {
    url: urlOf(address),
    close() {
      closing ??= drain(server).then(service.close);
      return closing;
    },
  };
}

function whyNotListening({ code, message }: NodeJS.ErrnoException, { host, port }: ServerOptions): string {
  if (code === "EADDRINUSE") {
    return `Port ${port} on ${host} is already in use; stop what is listening there, or choose another with --port.`;
  }
  return `Cannot listen on port ${port} of ${host} (${message}); check --host and --port.`;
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
