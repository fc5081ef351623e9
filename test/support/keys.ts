import { Client, credentials, Metadata } from "@grpc/grpc-js";
import { toProtobuf } from "../../collector/src/testing/otlp.ts";
import { runHeadwater } from "./service.ts";

export const ADMIN_KEY = "an-admin-key-of-the-default-project";

export const bearer = (key) => (key ? { authorization: `Bearer ${key}` } : {});

/** The same service, to a caller with this key. */
export function withKey(service, key) {
  const keyed = (init = {}) => ({ ...init, headers: { ...init.headers, ...bearer(key) } });
  return {
    fetch: (path, init?) => service.fetch(path, keyed(init)),
    json: (path, init?) => service.json(path, keyed(init)),
  };
}

export function makeKey(service, adminKey, scope, name = scope) {
  return withKey(service, adminKey).json("/api/v1/keys", { method: "POST", body: JSON.stringify({ name, scope }) });
}

/** Makes a project's first key on the store, as an operator does. */
export async function firstKey(storageFlags, project, name, env = {}) {
  const args = ["keys", "create", name, "--scope", "admin", "--project", project, ...storageFlags];
  const { status, stdout, stderr } = await runHeadwater(args, { env });
  if (status !== 0) throw new Error(stderr);
  return stdout.trim();
}

/** Gives the call's error, or a code of 0. */
export function exportOverGrpc(service, key, request, signal = "trace") {
  const method = `/opentelemetry.proto.collector.${signal}.v1.${signal === "trace" ? "Trace" : "Logs"}Service/Export`;
  const client = new Client(new URL(service.grpcUrl()).host, credentials.createInsecure(), {
    "grpc.enable_http_proxy": 0,
  });
  const same = (bytes) => bytes;
  return new Promise((resolve) =>
    client.makeUnaryRequest(method, same, same, toProtobuf(request), Metadata.fromHttp2Headers(bearer(key)), (error) =>
      resolve(error ?? { code: 0 }),
    ),
  ).finally(() => client.close());
}
