// Floods a server over HTTP and gRPC at once, and prints its peak memory. Linux only. Usage: node bench/flood/main.mjs
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client, credentials, status } from "@grpc/grpc-js";
import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
import { startClickHouse } from "../../test/stack/clickhouse.mjs";
import { freePort, temporaryFolder } from "../../test/stack/daemon.mjs";
import { startKafka } from "../../test/stack/kafka.mjs";

const SENDERS = 100;
const SECONDS = 15;
const HEADWATER = fileURLToPath(new URL("../../dist/headwater.js", import.meta.url));
const EXPORT = "/opentelemetry.proto.collector.trace.v1.TraceService/Export";

const tracer = new BasicTracerProvider().getTracer("flood");
const spans = Array.from({ length: 500 }, () =>
  tracer.startSpan("step", { attributes: { text: randomBytes(4000).toString("hex") } }),
);
for (const span of spans) span.end();
const body = Buffer.from(ProtobufTraceSerializer.serializeRequest(spans));

function overHttp(port) {
  const headers = { "content-type": "application/x-protobuf" };
  return new Promise((resolve) => {
    const sending = request({ host: "127.0.0.1", port, path: "/v1/traces", method: "POST", headers });
    sending.on("response", (reply) => resolve(reply.resume().statusCode)).on("error", ({ code }) => resolve(code));
    sending.end(body);
  });
}

function overGrpc(client) {
  const same = (bytes) => bytes;
  return new Promise((resolve) =>
    client.makeUnaryRequest(EXPORT, same, same, body, (error) => resolve(status[error?.code ?? 0])),
  );
}

async function flood(name, args, before = () => {}) {
  const [port, grpcPort, data] = [await freePort(), await freePort(), temporaryFolder("flood")];
  const serve = [HEADWATER, "serve", "--port", port, "--grpc-port", grpcPort, "--data", data, ...args];
  const env = { HEADWATER_SECRET: "flood".repeat(8) };
  const server = spawn(process.execPath, serve, { env, stdio: ["ignore", "pipe", "ignore"] });
  await once(server.stdout, "data");
  const peak = () => Math.round(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1] / 1024);
  const idle = peak();
  await before();
  const answers = {};
  const until = Date.now() + SECONDS * 1000;
  async function keepSending(send) {
    for (; Date.now() < until; await sleep(1000)) {
      const answer = await send();
      answers[answer] = (answers[answer] ?? 0) + 1;
    }
  }
  const settings = { "grpc.enable_http_proxy": 0, "grpc.use_local_subchannel_pool": 1 };
  const connect = () => new Client(`127.0.0.1:${grpcPort}`, credentials.createInsecure(), settings);
  const clients = Array.from({ length: SENDERS }, connect);
  await Promise.all(clients.flatMap((one) => [keepSending(() => overHttp(port)), keepSending(() => overGrpc(one))]));
  console.log(`${name}: ${idle} MiB idle, ${peak()} MiB at the peak`, answers);
  for (const client of clients) client.close();
  server.kill("SIGKILL");
  await once(server, "close");
  rmSync(data, { recursive: true });
}

await flood("embedded", []);
const [kafka, clickhouse] = await Promise.all([startKafka(), startClickHouse()]);
const collector = ["--roles", "collector", "--kafka-brokers", kafka.brokers, "--clickhouse-url", clickhouse.url];
await flood("collector, broker up", collector);
await flood("collector, broker hung", collector, () => kafka.signal("SIGSTOP"));
kafka.signal("SIGCONT");
await flood("collector, broker down", collector, kafka.kill);
await Promise.all([kafka.stop(), clickhouse.stop()]);
