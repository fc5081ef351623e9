import { createServer, type RequestListener } from "node:http";
import { resolve } from "node:path";
import { InputError, type Policy, SERVER_ROLES, type ServerRole } from "@headwater/model";
import { type AccessOptions, noKeysError, openAccess } from "./access/access.ts";
import { watchKeys } from "./access/watch-keys.ts";
import type { AlertRule } from "./alerts/rules.ts";
import { openCollectorStorage } from "./collector-storage.ts";
import { diskHealth } from "./disk-health.ts";
import { serveUntilDrained } from "./drain.ts";
import { type GrpcListener, listenForGrpc } from "./grpc.ts";
import { createApp } from "./http/app.ts";
import { isLoopback, localOnly } from "./http/local-only.ts";
import { type InstanceSettings, startInstance } from "./instance.ts";
import { addressOf, listen } from "./listener.ts";
import { createLog } from "./log.ts";
import { servicesOf } from "./service.ts";
import { openStorage, type StorageOptions } from "./storage.ts";

export interface ServerOptions extends StorageOptions, AccessOptions, InstanceSettings {
  roles?: ServerRole[];
  host: string;
  port: number;
  /** Unless it is required, a port that cannot be had costs only a warning. */
  grpc?: { port: number; required: boolean };
  policies?: Policy[];
  alerts?: AlertRule[];
}

interface RunningServer {
  url: string;
  grpcUrl?: string;
  keysNeeded: boolean;
  /** What did not start as planned. */
  warnings: string[];
  /** Takes no new requests, finishes those under way, and releases the data directory. */
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { host, port, kafka, policies = [], roles = [...SERVER_ROLES] } = options;
  const log = createLog();
  if (kafka && !options.clickhouse && roles.length < SERVER_ROLES.length)
    throw new InputError("Roles in separate processes need a ClickHouse server to share. Give --clickhouse-url.");
  if (!kafka && roles.length < SERVER_ROLES.length)
    throw new InputError(
      "Roles in separate processes need Kafka between them. Give --kafka-brokers, or run all roles.",
    );
  const ip = await addressOf(host);
  const { onDiskFault, report } = diskHealth(log);
  const database =
    kafka && roles.every((role) => role === "collector")
      ? await openCollectorStorage(options, kafka, log)
      : await openStorage({ ...options, onDiskFault }, kafka !== undefined);
  const server = createServer();
  const abandon = async (error: unknown): Promise<never> => {
    server.close().closeAllConnections();
    await database.close();
    throw error;
  };
  const access = await openAccess(database, options, isLoopback(ip)).catch(abandon);
  const servesData = roles.includes("collector") || roles.includes("api");
  if (servesData && access.keysNeeded && !access.signOn && !access.keyring.hasLiveKey())
    await abandon(noKeysError(host));
  const url = await listen(server, ip, port, "--port").catch(abandon);
  const notYet: RequestListener = (_req, res) => res.writeHead(503, { "Retry-After": "1" }).end();
  server.on("request", notYet);

  const alerts = { rules: options.alerts ?? [], publicUrl: options.publicUrl ?? url };
  const storeIsRemote = options.clickhouse !== undefined;
  const settled = {
    ...options,
    roles,
    access,
    storeIsRemote,
    policies,
    alerts,
    distDir: resolve(options.distDir),
    log,
  };
  const instance = await startInstance(database, settled).catch(abandon);
  const warnings = report(database, instance.metrics.registry);
  const services = servicesOf(instance);
  const guards = access.trustsLoopback ? [localOnly(host)] : [];
  if (servesData && !access.keysNeeded && !access.trustsLoopback)
    log.warn({ host }, "Anyone who can reach this address is an admin of the default project.");
  const drain = serveUntilDrained(server.off("request", notYet), createApp(instance, services, guards));

  const stopping = new AbortController();
  // Nobody else can change an embedded store's keys.
  if (servesData && options.clickhouse) watchKeys(access, log, stopping.signal);

  let grpc: GrpcListener | undefined;
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    stopping.abort();
    closing ??= drain(grpc?.close(), instance.close);
    return closing;
  };
  try {
    if (options.grpc && roles.includes("collector"))
      grpc = await listenForGrpc(instance, services, { host, address: ip, port: options.grpc.port });
  } catch (error) {
    if (options.grpc?.required || !(error instanceof InputError)) {
      await close();
      throw error;
    }
    warnings.push(`OTLP/gRPC is off. ${error.message}`);
  }
  return { url, grpcUrl: grpc?.url, keysNeeded: access.keysNeeded, warnings, close };
}
