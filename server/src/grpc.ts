import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { otlpGrpcReceiver } from "@headwater/collector";
import { AccessError } from "@headwater/model";
import { whyForeignHost } from "./http/local-only.ts";
import type { Instance } from "./instance.ts";
import { DRAIN_MS, listen } from "./listener.ts";
import type { Services } from "./service.ts";

export interface GrpcListener {
  url: string;
  /** Takes no new calls, and finishes those under way. */
  close(): Promise<void>;
}

/** `address` is what the name `host` stood for when HTTP was bound to it. */
export async function listenForGrpc(
  { limits, admission, access, log }: Instance,
  services: Services,
  { host, address, port }: { host: string; address: string; port: number },
): Promise<GrpcListener> {
  const receiver = await otlpGrpcReceiver({
    limits,
    admission,
    admit({ authority, authorization }) {
      const foreign = access.trustsLoopback && whyForeignHost(authority, host);
      if (foreign) throw new AccessError(403, foreign);
      return services(access.admit({ authorization }, "ingest").project).ingest;
    },
    onFault: (err) => log.error({ err }, "A gRPC call failed."),
  });
  const connections = new Set<Socket>();
  const server = createServer((connection) => {
    connections.add(connection.once("close", () => connections.delete(connection)));
    // A drain ends our side. A sender that is idle may never end its own.
    connection.once("finish", () => setTimeout(() => connection.destroy(), LINGER_MS).unref());
    receiver.serve(connection);
  });
  return {
    url: await listen(server, address, port, "--grpc-port"),
    async close() {
      const closed = once(server.close(), "close");
      receiver.drain();
      const deadline = setTimeout(() => {
        for (const connection of connections) connection.destroy();
      }, DRAIN_MS);
      await closed;
      clearTimeout(deadline);
    },
  };
}

const LINGER_MS = 500;
